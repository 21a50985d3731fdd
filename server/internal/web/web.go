// Package web serves the browser game: plain HTML, CSS and ES modules, embedded in the
// binary. The page is an ordinary caller of the public API, so nothing here knows of games.
package web

import (
	"embed"
	"net/http"
	"path"
)

//go:embed page
var files embed.FS

// contentSecurityPolicy lets the page load its own files and call its own server, and
// nothing else. Trusted types make the browser refuse to parse any string as HTML.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'"

// Handler serves the page at / and its files beside it. They name each other and the API
// by relative addresses, so a proxy may put them under any prefix.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache") // so that modules of two releases never meet
		http.ServeFileFS(w, request, files, path.Join("page", request.URL.Path))
	})
}
