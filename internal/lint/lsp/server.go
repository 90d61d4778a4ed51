// Package lsp serves an editor: findings as diagnostics, their fixes as code actions, and effects on hover.
package lsp

import (
	"context"
	"io"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/report"
)

type server struct {
	protocol.UnimplementedServer
	checker *analyzer.Checker
	exited  chan struct{}
	exit    func()

	// lock is held from the start until there is a client, and then for each document's change.
	lock      sync.Mutex
	client    protocol.Client
	documents map[uri.URI]document
	// projects are indexed anew when a file is opened or saved.
	projects *lint.Projects
}

type document struct {
	report.Source
	version int32
}

// Serve returns when the editor says exit or closes the connection.
func Serve(ctx context.Context, checker *analyzer.Checker, connection io.ReadWriteCloser) {
	s := &server{checker: checker, exited: make(chan struct{}), documents: map[uri.URI]document{}, projects: &lint.Projects{}}
	s.exit = sync.OnceFunc(func() { close(s.exited) })
	s.lock.Lock()
	_, conn, client := protocol.NewServer(ctx, s, jsonrpc2.NewHeaderStream(connection))
	s.client = client
	s.lock.Unlock()
	select {
	case <-conn.Done():
	case <-s.exited:
	}
}

func (*server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "bashrisk"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: protocol.TextDocumentSyncKindFull, HoverProvider: protocol.Boolean(true), CodeActionProvider: protocol.Boolean(true),
		},
	}, nil
}

func (*server) Initialized(context.Context, *protocol.InitializedParams) error { return nil }
func (*server) Shutdown(context.Context) error                                 { return nil }

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.forgetProjects()
	return nil
}

func (s *server) forgetProjects() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.projects = &lint.Projects{}
}

func (s *server) DidOpen(ctx context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.forgetProjects()
	return s.update(ctx, params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text)
}

func (s *server) DidChange(ctx context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range slices.Backward(params.ContentChanges) {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			return s.update(ctx, params.TextDocument.URI, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.documents, params.TextDocument.URI)
	cleared := &protocol.PublishDiagnosticsParams{URI: params.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}}
	return s.client.PublishDiagnostics(ctx, cleared)
}

// update reads the project's settings each time, since they can change while the editor is open.
func (s *server) update(ctx context.Context, address uri.URI, version int32, text string) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if known, found := s.documents[address]; found && known.version > version {
		return nil // a later change has overtaken it
	}
	diagnostics := []protocol.Diagnostic{}
	source, err := lint.Linter{Checker: s.checker, Settings: &lint.Settings{}, Projects: s.projects}.File(address.FsPath(), text, true)
	if err != nil {
		source = report.NewSource(address.FsPath(), text, nil)
		diagnostics = append(diagnostics, protocol.Diagnostic{
			Severity: protocol.DiagnosticSeverityInformation, Source: protocol.NewOptional("bashrisk"), Message: protocol.String(err.Error()),
		})
	}
	s.documents[address] = document{source, version}
	for i := range source.Findings {
		diagnostics = append(diagnostics, diagnosticOf(address, source, &source.Findings[i]))
	}
	return s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: diagnostics})
}

func (s *server) source(address uri.URI) (report.Source, bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	known, found := s.documents[address]
	return known.Source, found
}
