package web

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"pushbox/internal/levels"
)

var description = sync.OnceValue(func() *openapi3.T {
	return must(openapi3.NewLoader().LoadFromData(must(files.ReadFile("openapi.yaml"))))
})

// operations returns the described operations by their http.ServeMux pattern.
func operations() map[string]*openapi3.Operation {
	all := make(map[string]*openapi3.Operation)
	for path, item := range description().Paths.Map() {
		for method, operation := range item.Operations() {
			all[method+" "+path] = operation
		}
	}
	return all
}

func queryParams(operation *openapi3.Operation) map[string]*openapi3.Schema {
	schemas := make(map[string]*openapi3.Schema)
	for _, param := range operation.Parameters {
		if param.Value.In == openapi3.ParameterInQuery {
			schemas[param.Value.Name] = param.Value.Schema.Value
		}
	}
	return schemas
}

func TestOpenAPIHasEveryRouteAndParameter(t *testing.T) {
	if err := description().Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	described, served := make(map[string][]string), make(map[string][]string)
	for pattern, operation := range operations() {
		described[pattern] = slices.Sorted(maps.Keys(queryParams(operation)))
	}
	for _, route := range newServer(Config{}, new(net.TCPAddr)).routes() {
		served[route.method+" "+route.path] = slices.Sorted(slices.Values(route.params))
	}
	if !maps.EqualFunc(described, served, slices.Equal) {
		t.Errorf("described %v\nserved %v", described, served)
	}
}

func TestOpenAPIValuesAreAccepted(t *testing.T) {
	schemas := queryParams(operations()["POST /v1/solve"])
	for name, schema := range schemas {
		for _, value := range schema.Enum {
			if err := new(params).set(name, value.(string)); err != nil {
				t.Error(err)
			}
		}
	}
	if described := schemas["format"].Enum; len(described) != len(levels.FormatNames()) {
		t.Errorf("described the formats %v, want %v", described, levels.FormatNames())
	}
}

// conform checks a reply against the description of its request's route, if any.
func (r reply) conform(request *http.Request) {
	mux, all := http.NewServeMux(), operations()
	for pattern := range all {
		mux.Handle(pattern, http.NotFoundHandler())
	}
	_, pattern := mux.Handler(request)
	if all[pattern] == nil {
		return
	}
	response := all[pattern].Responses.Status(r.status)
	if r.status >= http.StatusBadRequest {
		response = all[pattern].Responses.Default()
	}
	kind := r.header.Get("Content-Type")
	if response == nil || response.Value.Content.Get(kind) == nil {
		r.Errorf("%s: status %d with %q is not described", pattern, r.status, kind)
		return
	} else if !strings.HasSuffix(kind, "json") {
		return
	}
	for text := range strings.Lines(r.body) {
		var value any
		err := json.Unmarshal([]byte(text), &value)
		if err == nil {
			err = response.Value.Content.Get(kind).Schema.Value.VisitJSON(value)
		}
		if err != nil {
			r.Errorf("%s: %v", pattern, err)
			return
		}
	}
}
