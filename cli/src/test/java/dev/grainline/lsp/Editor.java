package dev.grainline.lsp;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.CreateFile;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameFile;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;

/** The other end of the protocol. In a text that it is given, {@code ‸} is the cursor. */
public final class Editor implements LanguageClient, AutoCloseable {
  private static final String CURSOR = "‸";

  private final Path directory;
  private final OutputStream out;
  private final LanguageServer server;
  private final TextDocumentService documents;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, List<Diagnostic>> diagnostics = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final List<String> logged = new ArrayList<>();
  private TextDocumentIdentifier current = new TextDocumentIdentifier("");
  private Position cursor = new Position(0, 0);

  public Editor(Path directory, InputStream in, OutputStream out) {
    this.directory = directory;
    this.out = out;
    Launcher<LanguageServer> launcher =
        LSPLauncher.createClientLauncher(this, in, out, threads, null);
    var unused = launcher.startListening();
    server = launcher.getRemoteProxy();
    documents = server.getTextDocumentService();
    server.initialize(new InitializeParams()).join();
    server.initialized(new InitializedParams());
  }

  /** Gives a file this text, unsaved. */
  public Editor type(String path, String marked) {
    String text = marked.replace(CURSOR, "");
    String before = marked.substring(0, Math.max(0, marked.indexOf(CURSOR)));
    current = new TextDocumentIdentifier(directory.resolve(path).toUri().toString());
    cursor =
        new Position(
            (int) before.chars().filter(each -> each == '\n').count(),
            before.length() - before.lastIndexOf('\n') - 1);
    if (texts.put(path, text) == null) {
      documents.didOpen(
          new DidOpenTextDocumentParams(new TextDocumentItem(current.getUri(), "sql", 1, text)));
    } else {
      change(new TextDocumentContentChangeEvent(text));
    }
    return this;
  }

  /** Opens a file as it is saved, with the cursor where some of its text has it. */
  Editor at(String path, String around) {
    String text = read(path);
    require(text.contains(around.replace(CURSOR, "")), "the file lacks " + around);
    return type(
        path,
        text.replaceFirst(
            Pattern.quote(around.replace(CURSOR, "")), Matcher.quoteReplacement(around)));
  }

  /** Types at the cursor, and sends that change alone. */
  void insert(String text) {
    change(new TextDocumentContentChangeEvent(new Range(cursor, cursor), text));
  }

  /** Waits until a file's problems are as wanted, each as {@code LINE:COLUMN MESSAGE}, from 1. */
  public synchronized List<String> problems(String path, Predicate<List<String>> wanted) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
    while (true) {
      List<String> found =
          diagnostics.getOrDefault(path, List.of()).stream()
              .map(each -> place(each.getRange()) + " " + each.getMessage())
              .toList();
      if (diagnostics.containsKey(path) && wanted.test(found)) {
        return found;
      }
      require(
          System.nanoTime() < deadline, "%s has %s; the log is %s".formatted(path, found, logged));
      try {
        wait(1000);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  public List<String> completions() {
    return items().stream().map(CompletionItem::getLabel).toList();
  }

  List<CompletionItem> items() {
    return documents.completion(new CompletionParams(current, cursor)).join().getRight().getItems();
  }

  String hover() {
    return Optional.ofNullable(documents.hover(new HoverParams(current, cursor)).join())
        .map(hover -> hover.getContents().getRight().getValue())
        .orElse("");
  }

  List<String> definition() {
    return places(documents.definition(new DefinitionParams(current, cursor)).join().getLeft());
  }

  List<String> references() {
    return places(
        documents
            .references(new ReferenceParams(current, cursor, new ReferenceContext(true)))
            .join());
  }

  /** The file's text after each fix that is offered at the cursor. */
  List<String> fixes() {
    return documents
        .codeAction(
            new CodeActionParams(
                current, new Range(cursor, cursor), new CodeActionContext(List.of())))
        .join()
        .stream()
        .map(each -> each.getRight())
        .map(
            (CodeAction action) ->
                edited(
                    texts.get(path(current.getUri())),
                    action.getEdit().getChanges().get(current.getUri())))
        .toList();
  }

  /** Renames what is at the cursor, and saves the result. */
  void rename(String name) throws IOException {
    WorkspaceEdit edit = documents.rename(new RenameParams(current, cursor, name)).join();
    if (edit.getDocumentChanges() == null) {
      for (var change : edit.getChanges().entrySet()) {
        save(change.getKey(), change.getValue());
      }
      return;
    }
    for (var step : edit.getDocumentChanges()) {
      if (step.isLeft()) {
        save(step.getLeft().getTextDocument().getUri(), step.getLeft().getEdits());
      } else if (step.getRight() instanceof RenameFile move) {
        Files.move(Path.of(URI.create(move.getOldUri())), Path.of(URI.create(move.getNewUri())));
      } else {
        Files.createFile(Path.of(URI.create(((CreateFile) step.getRight()).getUri())));
      }
    }
  }

  @Override
  public void close() {
    server.shutdown().join();
    server.exit();
    threads.shutdown();
    try {
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void publishDiagnostics(PublishDiagnosticsParams params) {
    diagnostics.put(path(params.getUri()), params.getDiagnostics());
    notifyAll();
  }

  @Override
  public synchronized void logMessage(MessageParams message) {
    logged.add(message.getMessage());
  }

  @Override
  public void showMessage(MessageParams message) {
    logMessage(message);
  }

  @Override
  public void telemetryEvent(Object event) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    throw new UnsupportedOperationException();
  }

  private void change(TextDocumentContentChangeEvent change) {
    documents.didChange(
        new DidChangeTextDocumentParams(
            new VersionedTextDocumentIdentifier(current.getUri(), 2), List.of(change)));
  }

  private void save(String uri, List<TextEdit> edits) throws IOException {
    Files.writeString(Path.of(URI.create(uri)), edited(read(path(uri)), edits));
  }

  private static String edited(String text, List<TextEdit> edits) {
    StringBuilder result = new StringBuilder(text);
    Function<Position, Integer> offset =
        at ->
            Stream.of(text.split("\n", -1))
                    .limit(at.getLine())
                    .mapToInt(line -> line.length() + 1)
                    .sum()
                + at.getCharacter();
    edits.stream()
        .sorted(
            Comparator.comparing((TextEdit edit) -> offset.apply(edit.getRange().getStart()))
                .reversed())
        .forEach(
            edit ->
                result.replace(
                    offset.apply(edit.getRange().getStart()),
                    offset.apply(edit.getRange().getEnd()),
                    edit.getNewText()));
    return result.toString();
  }

  private String read(String path) {
    try {
      return Files.readString(directory.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String path(String uri) {
    return directory.relativize(Path.of(URI.create(uri))).toString().replace('\\', '/');
  }

  private List<String> places(List<? extends Location> locations) {
    return locations.stream()
        .map(each -> path(each.getUri()) + ":" + place(each.getRange()))
        .toList();
  }

  private static String place(Range range) {
    return (range.getStart().getLine() + 1) + ":" + (range.getStart().getCharacter() + 1);
  }

  /** The benchmark uses this class too, with no test library. */
  public static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new AssertionError(complaint);
    }
  }
}
