package solver

import (
	"testing"
	"time"
)

func TestSuspensionDoesNotUseUpTheTimeLimit(t *testing.T) {
	var m meter
	m.start(t.Context(), time.Minute)
	m.advance(time.Now().Add(-time.Hour))
	if !m.poll() {
		t.Errorf("after an hour's suspension: %v", m.err)
	}
}
