package web

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"pushbox/internal/puzzle"
	"pushbox/internal/queue"
)

// metrics reports this process alone, and asks the pool nothing: it must answer
// in an outage, and Prometheus does the summing.
func (s *server) metrics() endpoint {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		memberCollector{s.Config},
	)
	exporter := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request, _ *params) error {
		exporter.ServeHTTP(w, r)
		return nil
	}
}

type memberCollector struct{ Config }

// Describe describes nothing, since the cache's metrics come and go with the
// keeper's role.
func (memberCollector) Describe(chan<- *prometheus.Desc) {}

func (c memberCollector) Collect(metrics chan<- prometheus.Metric) {
	out, member := scrape(metrics), c.Member()
	out.flag("connected", "1 while the pool's NATS server is in reach.", c.Queue.Connected())
	out.flag("keeper", "1 while this worker keeps the pool's cache.", member.Cache != nil)
	if member.Worker != nil {
		out.worker(member.Worker)
	}
	if member.Cache != nil {
		out.cache(member.Cache)
	}
}

// A scrape takes the metrics for one request.
type scrape chan<- prometheus.Metric

func (s scrape) worker(w *queue.WorkerStatus) {
	for status := range puzzle.Miss { // which only a query gives
		s.send(prometheus.CounterValue, "puzzles_total", "Puzzles that this worker has finished.",
			w.ByStatus[status], prometheus.Labels{"status": status.String()})
	}
	s.counter("puzzles_cached_total", "Puzzles that this worker answered from the cache.", w.Cached)
	s.counter("chunks_total", "Chunks that this worker has finished.", w.Chunks)
	s.counter("chunks_redelivered_total", "Finished chunks that had been delivered before.", w.Redelivered)
	s.gauge("threads", "Solver threads.", int64(w.Threads))
	s.gauge("threads_busy", "Solver threads that hold a chunk.", int64(w.Busy))
}

func (s scrape) cache(c *queue.CacheStatus) {
	s.gauge("cache_answers", "Answers in the cache.", c.Answers)
	s.gauge("cache_size_bytes", "Size of the cache file.", c.Bytes)
	s.counter("cache_lookups_total", "Keys that the keeper was asked for.", c.Lookups)
	s.counter("cache_hits_total", "Keys that the keeper had an answer for.", c.Hits)
}

func (s scrape) counter(name, help string, value int64) {
	s.send(prometheus.CounterValue, name, help, value, nil)
}

func (s scrape) gauge(name, help string, value int64) {
	s.send(prometheus.GaugeValue, name, help, value, nil)
}

func (s scrape) flag(name, help string, set bool) {
	var value int64
	if set {
		value = 1
	}
	s.gauge(name, help, value)
}

func (s scrape) send(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc("pushbox_"+name, help, nil, labels), kind, float64(value))
}
