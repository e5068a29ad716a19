package cache

import (
	"encoding/json"
	"os"
	"strings"
)

// A state is what is remembered beside the cache file, in cache.state. Losing
// it costs only a check of the file, and the hit rate so far.
type state struct {
	ID      ID    `json:"id"`
	Closed  stamp `json:"closed"` // the file as it was closed; zero while it is open
	Lookups int64 `json:"lookups"`
	Hits    int64 `json:"hits"`
}

// A stamp tells whether a file has changed.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func statePath(cachePath string) string { return strings.TrimSuffix(cachePath, ".db") + ".state" }

func readState(cachePath string) state {
	var s state
	if text, err := os.ReadFile(statePath(cachePath)); err != nil || json.Unmarshal(text, &s) != nil {
		return state{}
	}
	return s
}

func (c *Cache) saveState(closed stamp) {
	text, err := json.Marshal(state{c.file.id, closed, c.lookups.Load(), c.hits.Load()})
	// Written in place, a full disk or a kill would leave it empty, without the id.
	next := statePath(c.path) + ".next"
	if err == nil {
		err = os.WriteFile(next, text, 0o600)
	}
	if err == nil {
		err = os.Rename(next, statePath(c.path))
	}
	if err != nil {
		c.log.Warn("cannot save the cache's state", "cause", err)
	}
}
