//go:build !unix

package main

import "log/slog"

func maxOpenFiles() int { return unlimited }

// keepFilesPrivate has nothing to do where files take their access rights from their folder.
func (*storeFlags) keepFilesPrivate(*slog.Logger) {}
