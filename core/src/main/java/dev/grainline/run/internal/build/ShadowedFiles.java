package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.project.Project;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * An embedded engine looks for a relative path in the working directory before the project. This
 * fails a model that would so read another file than the project's.
 */
final class ShadowedFiles {
  private ShadowedFiles() {}

  static void refuse(Project project, ModelNode model) {
    Path working = Path.of("").toAbsolutePath();
    if (!project.target().adapter().isEmbedded() || working.equals(project.directory())) {
      return;
    }
    for (String path : project.outsideReads().paths(model.ref())) {
      if (isShadowed(path, project.directory(), working)) {
        throw GrainlineException.failed(
            model.declared().origin(),
            "%s reads '%s', which the engine would take from the working directory (%s) and not from the project"
                .formatted(model.name(), path, working),
            "run from the project's folder, or declare the file as a source");
      }
    }
  }

  static boolean isShadowed(String path, Path project, Path working) {
    try {
      Set<Path> own = path.startsWith("/") ? Set.of() : matches(project, path);
      Set<Path> found = own.isEmpty() ? own : matches(working, path);
      return !found.isEmpty() && !found.equals(own);
    } catch (IOException | InvalidPathException | PatternSyntaxException noFile) {
      return false;
    }
  }

  private static Set<Path> matches(Path root, String pattern) throws IOException {
    List<Path> reached = List.of(root);
    for (String part : pattern.split("/", -1)) {
      List<Path> next = new ArrayList<>();
      for (Path folder : reached.stream().filter(Files::isDirectory).toList()) {
        if (part.equals("**")) {
          try (Stream<Path> below = Files.walk(folder)) {
            below.forEach(next::add);
          }
        } else if (part.matches(".*[*?\\[].*")) {
          try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, part)) {
            entries.forEach(next::add);
          }
        } else {
          next.add(folder.resolve(part));
        }
      }
      reached = next;
    }
    Set<Path> files = new HashSet<>();
    for (Path file : reached) {
      if (Files.isRegularFile(file)) {
        files.add(file.toRealPath());
      }
    }
    return files;
  }
}
