package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed page openapi.yaml
var files embed.FS

// policy keeps the page to its own files, and out of other sites' frames. It
// also makes the browser refuse to parse any string as markup, so that a name
// can only ever be text.
const policy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// serveFile serves the page's files, and the description of the API.
func serveFile(w http.ResponseWriter, r *http.Request) error {
	name := path.Join("page", r.URL.Path)
	if r.URL.Path == "/openapi.yaml" {
		name = "openapi.yaml"
	}
	if _, err := fs.Stat(files, name); err != nil {
		return refuse(http.StatusNotFound, "there is no %s; /openapi.yaml lists the routes", r.URL.Path)
	} else if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return wrongMethod(http.MethodGet)(w, r)
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, name)
	return nil
}
