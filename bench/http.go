package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"pushbox/internal/puzzle"
)

const httpClients = 64

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: httpClients}}

func post(url string, body []byte) (timing, error) {
	began := time.Now()
	reply, err := client.Post(url, "text/plain", bytes.NewReader(body))
	if err != nil {
		return timing{}, err
	}
	defer reply.Body.Close()
	output := bytes.NewBuffer(make([]byte, 0, 2*len(body)))
	if _, err = output.ReadFrom(reply.Body); err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, reply.Status, output)
	}
	return timing{elapsed: time.Since(began), output: output.Bytes()}, err
}

// api starts a local worker that serves HTTP, and returns its URL.
func (b *bench) api() string { return await(b.worker("--http", "0"), `url=(http://\S+)\s`) }

func (b *bench) http() {
	w := b.smallGrids()
	command, body := b.cold(w.path, "--output", "jsonl"), must(os.ReadFile(w.path))
	t := b.median(b.rounds, func() timing { return must(post(b.api()+"/v1/solve", body)) })
	report("a million 7×7 by POST /v1/solve", w.count, w.verify(asPlain(t, "jsonl"), puzzle.Pushes), share(t, command, "submit --output jsonl"))

	one, url := b.generate(b.tempDir(), hdu, 1, random(7, 0.2)), b.api()
	body = must(os.ReadFile(one.path))
	report("one puzzle by POST /v1/solve", 1, b.median(quickRounds, func() timing { return must(post(url+"/v1/solve", body)) }))
	t = b.median(1001, func() timing { return must(post(url+"/v1/query", body)) })
	report("one cached puzzle by POST /v1/query", 1, one.verify(asPlain(t, "jsonl"), puzzle.Pushes))

	const each = 400
	var clients errgroup.Group
	began := time.Now()
	for range httpClients {
		clients.Go(func() error {
			for range each {
				if reply, err := post(url+"/v1/query", body); err != nil || !bytes.Equal(reply.output, t.output) {
					return cmp.Or(err, fmt.Errorf("the reply changed to %s", reply.output))
				}
			}
			return nil
		})
	}
	check(clients.Wait())
	report("the same from 64 clients", httpClients*each, timing{elapsed: time.Since(began)})
}
