package dev.grainline.cli.internal.lsp;

import dev.grainline.api.Grainline;
import dev.grainline.api.Problem;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.services.LanguageClient;

/**
 * The projects that an editor's files belong to, each found by its nearest {@code grainline.yml}.
 */
final class Projects implements AutoCloseable {
  /** One file of a project. */
  record File(OpenProject project, String path) {
    Document document() {
      return project.document(path);
    }
  }

  private static final Pattern READ =
      Pattern.compile(
          "(?i)grainline\\.ya?ml|(models|sources|macros|tests|exports)/.*\\.(ya?ml|sql)");

  private final Function<Path, Grainline.Builder> builders;
  private final Supplier<LanguageClient> client;
  private final Map<Path, OpenProject> open = new ConcurrentHashMap<>();

  /** Each file's address as the editor spells it. */
  private final Map<Path, String> uris = new ConcurrentHashMap<>();

  private final CheckThreads threads = new CheckThreads();

  Projects(Function<Path, Grainline.Builder> builders, Supplier<LanguageClient> client) {
    this.builders = builders;
    this.client = client;
  }

  /** Nothing for a file that no project reads. */
  Optional<File> file(String uri) {
    return path(uri)
        .flatMap(
            path ->
                around(path)
                    .flatMap(
                        folder -> {
                          String relative =
                              folder
                                  .relativize(path)
                                  .toString()
                                  .replace(path.getFileSystem().getSeparator(), "/");
                          if (!READ.matcher(relative).matches()) {
                            return Optional.empty();
                          }
                          uris.put(path, uri);
                          return Optional.of(new File(project(folder), relative));
                        }));
  }

  /** Checks the project that a file or a folder is in, if there is one. */
  void check(String uri) {
    path(uri).flatMap(Projects::around).ifPresent(folder -> project(folder).checkAllSoon());
  }

  String uri(OpenProject project, String path) {
    Path file = project.directory().resolve(path);
    return uris.getOrDefault(file, file.toUri().toString());
  }

  @Override
  public void close() {
    threads.stop();
  }

  static Range range(Problem problem) {
    return problem
        .range()
        .map(range -> new Range(position(range.start()), position(range.end())))
        .orElse(new Range(new Position(0, 0), new Position(0, 0)));
  }

  static Diagnostic diagnostic(Problem problem) {
    return new Diagnostic(
        range(problem),
        (problem.message() + "\n" + problem.fix()).strip(),
        problem.isError() ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
        "grainline");
  }

  private static Position position(Problem.Position at) {
    return new Position(at.line() - 1, Math.max(0, at.column() - 1));
  }

  private OpenProject project(Path folder) {
    return open.computeIfAbsent(
        folder,
        unused -> {
          OpenProject project =
              new OpenProject(
                  folder,
                  files -> builders.apply(folder).files(files).open().check(),
                  threads,
                  (path, problems) -> publish(folder, path, problems),
                  failure ->
                      client
                          .get()
                          .logMessage(
                              new MessageParams(
                                  MessageType.Error, "cannot check " + folder + ": " + failure)));
          project.checkAllSoon();
          return project;
        });
  }

  /** A problem of an option, such as {@code --target}, is in no file. */
  private void publish(Path folder, String path, List<Problem> problems) {
    if (path.startsWith("-")) {
      problems.forEach(
          problem ->
              client.get().showMessage(new MessageParams(MessageType.Error, problem.text())));
    } else if (!threads.areStopped()) {
      client
          .get()
          .publishDiagnostics(
              new PublishDiagnosticsParams(
                  uri(project(folder), path),
                  problems.stream().map(Projects::diagnostic).toList()));
    }
  }

  private static Optional<Path> path(String uri) {
    try {
      return uri.startsWith("file:")
          ? Optional.of(Path.of(URI.create(uri.replace(" ", "%20"))).normalize())
          : Optional.empty();
    } catch (IllegalArgumentException notAFile) {
      return Optional.empty();
    }
  }

  private static Optional<Path> around(Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .filter(
            folder ->
                Files.exists(folder.resolve("grainline.yml"))
                    || Files.exists(folder.resolve("grainline.yaml")))
        .findFirst();
  }
}
