package dev.grainline.cli.internal.lsp;

import dev.grainline.api.Grainline;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesRegistrationOptions;
import org.eclipse.lsp4j.DynamicRegistrationCapabilities;
import org.eclipse.lsp4j.FileSystemWatcher;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Registration;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.RenameOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** Speaks the Language Server Protocol. It reads files, and never opens a warehouse. */
public final class GrainlineServer implements LanguageServer, WorkspaceService {
  private final Projects projects;
  private final DocumentRequests documents;
  private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final List<String> roots = new ArrayList<>();
  private boolean canWatch;
  private boolean isShutDown;

  private GrainlineServer(Function<Path, Grainline.Builder> builders) {
    projects = new Projects(builders, client::join);
    documents = new DocumentRequests(projects);
  }

  /**
   * Serves one editor, until it says to exit or closes its end.
   *
   * @param builders begins to open the project in a folder
   * @return false if the editor said to exit without asking to shut down
   */
  public static boolean serve(
      InputStream in, OutputStream out, Function<Path, Grainline.Builder> builders) {
    GrainlineServer server = new GrainlineServer(builders);
    ExecutorService listener =
        Executors.newSingleThreadExecutor(
            task -> {
              Thread thread = new Thread(task, "grainline-lsp");
              thread.setDaemon(true);
              return thread;
            });
    try {
      Launcher<LanguageClient> launcher =
          LSPLauncher.createServerLauncher(server, in, out, listener, null);
      server.client.complete(launcher.getRemoteProxy());
      var unused = launcher.startListening();
      // The one thread comes to this when the input has ended.
      listener.execute(() -> server.ended.complete(true));
      return server.ended.join();
    } finally {
      server.projects.close();
      listener.shutdown();
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Some editors give only rootUri.
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    Optional.ofNullable(params.getRootUri()).ifPresent(roots::add);
    Optional.ofNullable(params.getWorkspaceFolders())
        .ifPresent(folders -> folders.stream().map(WorkspaceFolder::getUri).forEach(roots::add));
    canWatch =
        Optional.ofNullable(params.getCapabilities())
            .map(ClientCapabilities::getWorkspace)
            .map(WorkspaceClientCapabilities::getDidChangeWatchedFiles)
            .map(DynamicRegistrationCapabilities::getDynamicRegistration)
            .orElse(false);
    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Incremental);
    sync.setSave(true);
    ServerCapabilities offered = new ServerCapabilities();
    offered.setTextDocumentSync(sync);
    offered.setCompletionProvider(new CompletionOptions(false, List.of(".", "{", ">")));
    offered.setHoverProvider(true);
    offered.setDefinitionProvider(true);
    offered.setReferencesProvider(true);
    offered.setCodeActionProvider(true);
    offered.setRenameProvider(new RenameOptions(true));
    return CompletableFuture.completedFuture(
        new InitializeResult(offered, new ServerInfo("grainline")));
  }

  @Override
  public void initialized(InitializedParams params) {
    roots.stream().distinct().forEach(projects::check);
    if (canWatch) {
      FileSystemWatcher definitions = new FileSystemWatcher(Either.forLeft("**/*.{yml,yaml,sql}"));
      var unused =
          client
              .join()
              .registerCapability(
                  new RegistrationParams(
                      List.of(
                          new Registration(
                              "definitions",
                              "workspace/didChangeWatchedFiles",
                              new DidChangeWatchedFilesRegistrationOptions(
                                  List.of(definitions))))));
    }
  }

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
    params
        .getChanges()
        .forEach(
            change ->
                projects.file(change.getUri()).ifPresent(file -> file.project().checkAllSoon()));
  }

  /** It has no settings. */
  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {}

  /** It keeps no trace. */
  @Override
  public void setTrace(SetTraceParams params) {}

  @Override
  public CompletableFuture<@Nullable Object> shutdown() {
    isShutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    ended.complete(isShutDown);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return this;
  }
}
