package dev.grainline.cli.internal.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.model.Ref;
import dev.grainline.project.ProjectFiles;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A project's files with an editor's text laid over them.
 *
 * @param removed the files that are taken to be gone
 */
record EditedFiles(ProjectFiles saved, Map<String, Document> edited, Set<String> removed)
    implements ProjectFiles {
  EditedFiles(ProjectFiles saved, Map<String, Document> edited) {
    this(saved, Map.copyOf(edited), Set.of());
  }

  @Override
  public List<String> list(String folder) {
    List<String> listed = saved.list(folder);
    List<String> unsaved =
        edited.keySet().stream()
            .filter(
                path ->
                    path.startsWith(folder + "/")
                        && !path.contains("/.")
                        && Collections.binarySearch(listed, path) < 0)
            .toList();
    return unsaved.isEmpty() && removed.isEmpty()
        ? listed
        : Stream.concat(listed.stream(), unsaved.stream())
            .filter(path -> !removed.contains(path))
            .sorted()
            .toList();
  }

  @Override
  public Optional<byte[]> read(String path) {
    Document document = edited.get(path);
    if (document != null) {
      return Optional.of(document.text().getBytes(UTF_8));
    }
    return removed.contains(path) ? Optional.empty() : saved.read(path);
  }

  /** A file that is missing or unreadable has no text. */
  Document document(String path) {
    Document document = edited.get(path);
    return document != null
        ? document
        : new Document(path, text(path, new Diagnostics()).map(TextFile::content).orElse(""));
  }

  EditedFiles with(Document document) {
    Map<String, Document> all = new HashMap<>(edited);
    all.put(document.path(), document);
    return new EditedFiles(saved, all, removed);
  }

  /** The YAML and SQL files of a source or a model. */
  List<String> paths(Ref ref) {
    String name = "/" + ref.name() + ".";
    return list(ref.isSource() ? "sources" : "models").stream()
        .filter(path -> path.contains(name) && Document.owner(path).equals(Optional.of(ref)))
        .toList();
  }

  /** Every file that may name a model or a column. */
  List<Document> documents() {
    return Stream.concat(
            Stream.of("grainline.yml", "grainline.yaml"),
            Stream.of("sources", "models", "tests", "macros", "exports")
                .flatMap(folder -> list(folder).stream()))
        .filter(path -> Document.isYaml(path) || path.toLowerCase(Locale.ROOT).endsWith(".sql"))
        .map(this::document)
        .toList();
  }

  /** The same files, of which only some are listed. */
  ProjectFiles only(Set<String> paths) {
    return new ProjectFiles() {
      @Override
      public List<String> list(String folder) {
        return paths.stream().filter(path -> path.startsWith(folder + "/")).sorted().toList();
      }

      @Override
      public Optional<byte[]> read(String path) {
        return EditedFiles.this.read(path);
      }
    };
  }
}
