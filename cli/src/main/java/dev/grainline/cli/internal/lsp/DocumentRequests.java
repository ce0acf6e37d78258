package dev.grainline.cli.internal.lsp;

import dev.grainline.api.Problem;
import dev.grainline.diagnostic.GrainlineException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.CreateFile;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameFile;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.ResourceOperation;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentEdit;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** Answers what an editor asks about a file, in the order in which it asks. */
final class DocumentRequests implements TextDocumentService {
  /** The place that a request is about. */
  private record Cursor(OpenProject project, Snapshot snapshot, Document document, int offset) {
    Navigation navigation() {
      return new Navigation(snapshot, document, offset);
    }
  }

  private final Projects projects;

  DocumentRequests(Projects projects) {
    this.projects = projects;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    projects
        .file(params.getTextDocument().getUri())
        .ifPresent(
            file ->
                file.project().edit(Document.of(file.path(), params.getTextDocument().getText())));
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    projects
        .file(params.getTextDocument().getUri())
        .ifPresent(
            file -> {
              Document document = file.document();
              for (TextDocumentContentChangeEvent change : params.getContentChanges()) {
                Range range = change.getRange();
                Document written = Document.of(file.path(), change.getText());
                document =
                    range == null
                        ? written
                        : document.replacing(
                            document.offset(range.getStart()),
                            document.offset(range.getEnd()),
                            written.text());
              }
              file.project().edit(document);
            });
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    projects
        .file(params.getTextDocument().getUri())
        .ifPresent(file -> file.project().close(file.path()));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    projects.check(params.getTextDocument().getUri());
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return answer(
        () ->
            Either.forRight(
                cursor(params, OpenProject::current)
                    .map(at -> Completions.at(at.snapshot(), at.document(), at.offset()))
                    .orElse(new CompletionList(List.of()))));
  }

  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams params) {
    return answer(
        () ->
            cursor(params, OpenProject::current)
                .flatMap(at -> at.navigation().hover())
                .map(text -> new Hover(new MarkupContent(MarkupKind.MARKDOWN, text)))
                .orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    return answer(() -> Either.forLeft(locations(params, Navigation::definition)));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams params) {
    return answer(
        () ->
            locations(
                params,
                navigation ->
                    navigation.references(
                        params.getContext() == null
                            || params.getContext().isIncludeDeclaration())));
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    List<Either<Command, CodeAction>> actions = new ArrayList<>();
    String uri = params.getTextDocument().getUri();
    projects
        .file(uri)
        .filter(file -> file.project().current().isPresent())
        .ifPresent(
            file -> {
              Document document = file.document();
              int from = document.offset(params.getRange().getStart());
              int to = document.offset(params.getRange().getEnd());
              for (Problem problem : file.project().problems()) {
                Range range = Projects.range(problem);
                Stretch at =
                    document.stretch(
                        document.offset(range.getStart()), document.offset(range.getEnd()));
                if (problem.file().equals(file.path()) && at.from() <= to && from <= at.to()) {
                  for (QuickFixes.Fix fix :
                      QuickFixes.of(problem.message(), problem.fix(), document, at)) {
                    CodeAction action = new CodeAction(fix.title());
                    action.setKind(CodeActionKind.QuickFix);
                    action.setDiagnostics(List.of(Projects.diagnostic(problem)));
                    action.setEdit(
                        new WorkspaceEdit(
                            Map.of(
                                uri,
                                List.of(
                                    new TextEdit(
                                        document.range(fix.edit().at()), fix.edit().text())))));
                    actions.add(Either.forRight(action));
                  }
                }
              }
            });
    return answer(() -> actions);
  }

  @Override
  public CompletableFuture<
          @Nullable Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>>
      prepareRename(PrepareRenameParams params) {
    return answer(
        () ->
            cursor(params, OpenProject::current)
                .flatMap(
                    at ->
                        new Renaming(at.snapshot())
                            .nameAt(at.document(), at.offset())
                            .map(at.document()::range))
                .map(Either3::<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>forFirst)
                .orElse(null));
  }

  @Override
  public CompletableFuture<WorkspaceEdit> rename(RenameParams params) {
    return answer(
        () -> {
          Cursor at =
              cursor(params, OpenProject::settled)
                  .orElseThrow(
                      () ->
                          GrainlineException.invalid(
                              "this file is in no project that can be read"));
          Renaming renaming = new Renaming(at.snapshot());
          Renaming.Change change = renaming.of(at.document(), at.offset(), params.getNewName());
          new RenameTrial(at.snapshot(), change).run(at.project());
          return workspaceEdit(change, at);
        });
  }

  private WorkspaceEdit workspaceEdit(Renaming.Change change, Cursor at) {
    UnaryOperator<String> uri = path -> projects.uri(at.project(), path);
    Map<String, List<TextEdit>> edits = new TreeMap<>();
    for (Renaming.Edit edit : change.edits()) {
      String path = edit.at().path();
      edits
          .computeIfAbsent(uri.apply(path), unused -> new ArrayList<>())
          .add(new TextEdit(at.snapshot().files().document(path).range(edit.at()), edit.text()));
    }
    if (change.moves().isEmpty()) {
      return new WorkspaceEdit(edits);
    }
    List<Either<TextDocumentEdit, ResourceOperation>> steps = new ArrayList<>();
    edits.forEach((file, own) -> steps.add(editing(file, own)));
    change
        .moves()
        .forEach(
            (from, to) ->
                steps.add(Either.forRight(new RenameFile(uri.apply(from), uri.apply(to)))));
    for (Document created : change.created()) {
      steps.add(Either.forRight(new CreateFile(uri.apply(created.path()))));
      steps.add(
          editing(
              uri.apply(created.path()),
              List.of(
                  new TextEdit(
                      new Range(new Position(0, 0), new Position(0, 0)), created.text()))));
    }
    return new WorkspaceEdit(steps);
  }

  private static Either<TextDocumentEdit, ResourceOperation> editing(
      String uri, List<TextEdit> edits) {
    return Either.forLeft(
        new TextDocumentEdit(new VersionedTextDocumentIdentifier(uri, null), edits));
  }

  private List<Location> locations(
      TextDocumentPositionParams params, Function<Navigation, List<Stretch>> find) {
    return cursor(params, OpenProject::current)
        .map(
            at ->
                find.apply(at.navigation()).stream()
                    .map(
                        found ->
                            new Location(
                                projects.uri(at.project(), found.path()),
                                at.snapshot().files().document(found.path()).range(found)))
                    .toList())
        .orElse(List.of());
  }

  private Optional<Cursor> cursor(
      TextDocumentPositionParams params, Function<OpenProject, Optional<Snapshot>> reading) {
    return projects
        .file(params.getTextDocument().getUri())
        .flatMap(
            file ->
                reading
                    .apply(file.project())
                    .map(
                        snapshot -> {
                          Document document = snapshot.files().document(file.path());
                          return new Cursor(
                              file.project(),
                              snapshot,
                              document,
                              document.offset(params.getPosition()));
                        }));
  }

  /** A refusal reaches the user as its message. */
  private static <T extends @Nullable Object> CompletableFuture<T> answer(Supplier<T> work) {
    try {
      return CompletableFuture.completedFuture(work.get());
    } catch (GrainlineException refusal) {
      return CompletableFuture.failedFuture(
          new ResponseErrorException(
              new ResponseError(ResponseErrorCode.RequestFailed, refusal.getMessage(), null)));
    }
  }
}
