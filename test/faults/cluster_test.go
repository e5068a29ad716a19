//go:build unix

package faults

import "testing"

func TestPoolStartsWithAServerDown(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir(), t.TempDir(), t.TempDir())
	js := p.connect()
	eventually(t, "the cluster to form", func() bool {
		_, err := js.AccountInfo(t.Context())
		return err == nil
	})
	p.servers[2].kill()
	p.keeper(t.TempDir())
	p.wantCached(p.solve(20))
}

func TestClusterLosesItsMajority(t *testing.T) {
	t.Parallel()
	p := outsidePool(t, t.TempDir(), t.TempDir(), t.TempDir())
	p.keeper(t.TempDir())
	job := p.midJob()
	results := p.detach(100)
	for _, server := range p.servers[1:] {
		server.kill()
	}
	job.awaitLog("waiting for nats://")
	for _, server := range p.servers[1:] {
		server.restart()
	}
	job.advance(2 * lead)
	p.wantCached(append(job.finish(), results().finish()...))
}
