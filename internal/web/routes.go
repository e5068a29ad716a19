package web

import (
	"io"
	"net/http"
	"strings"
)

// A handler answers a request, unless it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

// A route is one operation of openapi.yaml.
type route struct {
	method, path string
	params       []string // the query parameters that it takes
	serve        endpoint
	admit        func(handler) handler
}

// An endpoint is a handler that is given its query parameters.
type endpoint func(http.ResponseWriter, *http.Request, *params) error

func (s *server) routes() []route {
	// Each kind has slots of its own, so that a full worker can still be watched
	// and its jobs cancelled.
	workSlots, controlSlots := newSlots(s.limits.requests), newSlots(s.limits.requests)
	work := func(next handler) handler { return s.guard.api(workSlots.hold(s.whenConnected(next))) }
	control := func(next handler) handler { return s.guard.api(controlSlots.hold(s.promptly(next))) }
	anyone := func(next handler) handler { return next }

	reading := []string{"format", "grid_field", "id_field", "symbols", "metric", "solution", "grid"}
	with := func(more ...string) []string { return append(more, reading...) }
	return []route{
		{"POST", "/v1/solve", with("notation", "time_limit"), s.solve, work},
		{"POST", "/v1/query", with("notation"), s.query, work},
		{"GET", "/v1/answers/{key}", nil, s.answer, work},
		{"POST", "/v1/jobs", with("time_limit"), s.createJob, work},
		{"GET", "/v1/jobs", nil, s.listJobs, control},
		{"GET", "/v1/jobs/{id}", nil, s.showJob, control},
		{"GET", "/v1/jobs/{id}/results", []string{"notation"}, s.jobResults, work},
		{"POST", "/v1/jobs/{id}/cancel", nil, s.cancelJob, control},
		{"GET", "/v1/status", nil, s.status, control},
		{"GET", "/healthz", nil, s.health, anyone},
		{"GET", "/metrics", nil, s.metrics(), anyone},
	}
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, serve handler) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			if err := serve(w, r); err != nil {
				s.fail(w, r, err)
			}
		})
	}
	methods := make(map[string][]string)
	for _, route := range s.routes() {
		methods[route.path] = append(methods[route.path], route.method)
		handle(route.method+" "+route.path, route.admit(route.withParams))
	}
	for path, allowed := range methods {
		handle(path, s.guard.page(wrongMethod(allowed...)))
	}
	handle("/", s.guard.page(serveFile))
	return mux
}

func (route route) withParams(w http.ResponseWriter, r *http.Request) error {
	p, err := parseParams(r.URL.RawQuery, route.params)
	if err != nil {
		return refusal{http.StatusBadRequest, err}
	}
	return route.serve(w, r, p)
}

func wrongMethod(allowed ...string) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return refuse(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, strings.Join(allowed, " or "), r.Method)
	}
}

func (s *server) health(w http.ResponseWriter, _ *http.Request, _ *params) error {
	if !s.Queue.Connected() {
		return errUnreachable
	}
	_, _ = io.WriteString(w, "ok\n") // the status has said it
	return nil
}
