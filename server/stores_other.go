//go:build !unix

package main

import "log/slog"

// keepFilesPrivate has nothing to do where files take their access rights from their folder.
func (*storeFlags) keepFilesPrivate(*slog.Logger) {}
