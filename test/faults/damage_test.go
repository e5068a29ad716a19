//go:build unix

package faults

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"pushbox/internal/cache"
)

const pageSize = 16 << 10

// A damage changes the bytes of a cache file.
type damage func(*rand.Rand, []byte) []byte

func truncate(r *rand.Rand, file []byte) []byte { return file[:1+r.IntN(2*pageSize)] }

// flipBits spoils every kilobyte from a random one on, so that it is sure to
// hit answers, and not only free pages.
func flipBits(r *rand.Rand, file []byte) []byte {
	const stride = 1 << 10
	for at := r.IntN(32) * stride; at < len(file); at += stride {
		file[at+r.IntN(stride)] ^= 1 << r.IntN(8)
	}
	return file
}

// nick cuts the file at a page, or flips one bit, most often in a page's header.
func nick(r *rand.Rand, file []byte) []byte {
	start := r.IntN(len(file)/pageSize) * pageSize
	if r.IntN(4) == 0 {
		return file[:start]
	}
	file[start+r.IntN(pageSize>>r.IntN(11))] ^= 1 << r.IntN(8)
	return file
}

func (p *pool) spoil(dir string, change damage) {
	p.t.Helper()
	file, err := os.ReadFile(cache.Path(dir))
	must(p.t, err)
	must(p.t, os.WriteFile(cache.Path(dir), change(p.random, file), 0o600))
}

// rot is spoil as a failing disk does it, with the file's time left as it was.
func (p *pool) rot(dir string, change damage) {
	p.t.Helper()
	info, err := os.Stat(cache.Path(dir))
	must(p.t, err)
	p.spoil(dir, change)
	must(p.t, os.Chtimes(cache.Path(dir), info.ModTime(), info.ModTime()))
}

func wantSetAside(t *testing.T, dir string, keeper *process) {
	t.Helper()
	keeper.awaitLog("set a damaged cache aside")
	if aside, _ := filepath.Glob(cache.Path(dir) + ".damaged-*"); len(aside) != 1 {
		t.Errorf("files set aside: %q, want one", aside)
	}
}

// Slight damage may hit nothing that is in use, so only the records are judged.
func TestSlightlyDamagedCache(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	p := localPool(t, data)
	boards := p.solve(1500)
	for range max(4, *faultCount/4) {
		p.spoil(data, nick)
		p.run(boards).finish()
	}
	p.wantCached(boards)
}

func TestDamagedCache(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]damage{"truncated": truncate, "bit-flipped": flipBits} {
		t.Run(name+" in a local pool", func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			p := localPool(t, data)
			boards := p.solve(300)
			p.rot(data, change)

			again := p.run(boards)
			again.finish()
			wantSetAside(t, data, again.process)
			p.run(boards).finish() // for what was served before the damage showed
			p.wantCached(boards)
		})
		t.Run(name+" under a running keeper", func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			boards := localPool(t, data).solve(300)
			p := outsidePool(t, t.TempDir())
			keeper := p.keeper(data)
			p.rot(data, change)

			p.run(boards).finish()
			wantSetAside(t, data, keeper)
			p.run(boards).finish()

			// The new file must be the pool's own, or nobody would keep it.
			keeper.stop()
			p.keeper(data)
			p.wantCached(boards)
		})
	}
}
