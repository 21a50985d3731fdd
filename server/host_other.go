//go:build !unix

package main

import "log/slog"

func maxOpenFiles() int { return 0 }

// keepFilesPrivate has nothing to do where files take their access rights from their folder.
func (*storeFlags) keepFilesPrivate(*slog.Logger) {}
