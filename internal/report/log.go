package report

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
)

// NewLogHandler returns a handler for a command that people run by hand. It
// writes warnings and errors as "name: message (key: value)", a line each.
func NewLogHandler(w io.Writer, name string) slog.Handler { return &logHandler{w: w, name: name} }

type logHandler struct {
	w     io.Writer
	name  string
	attrs []slog.Attr
}

func (*logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (h *logHandler) Handle(_ context.Context, record slog.Record) error {
	record.AddAttrs(h.attrs...)
	line, separator := h.name+": "+record.Message, " ("
	for attr := range record.Attrs {
		line, separator = line+separator+attr.Key+": "+attr.Value.String(), ", "
	}
	if record.NumAttrs() > 0 {
		line += ")"
	}
	_, err := fmt.Fprintln(h.w, Text(line))
	return err
}

func (h *logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &logHandler{h.w, h.name, slices.Concat(h.attrs, attrs)}
}

func (h *logHandler) WithGroup(string) slog.Handler { return h }
