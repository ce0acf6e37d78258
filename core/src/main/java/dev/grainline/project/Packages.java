package dev.grainline.project;

import dev.grainline.config.Settings;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the packages that {@code grainline deps} has fetched. It fetches nothing. */
final class Packages {
  private Packages() {}

  /** The project's own macros, with each package's macros and tests as {@code package/name}. */
  static Map<String, TextFile> withMacros(
      Map<String, TextFile> own,
      Path directory,
      ProjectFiles files,
      Settings project,
      Diagnostics diagnostics) {
    List<PackageSpec> specs = PackageSpec.of(project, diagnostics);
    if (specs.isEmpty()) {
      return own;
    }
    Map<String, TextFile> macros = new TreeMap<>(own);
    int errors = diagnostics.errorCount();
    PackageLock lock = PackageLock.read(files, diagnostics);
    for (PackageSpec spec : specs) {
      Optional<Path> folder =
          lock.commit(spec)
              .map(commit -> spec.folder(directory, commit))
              .filter(Files::isDirectory);
      if (folder.isPresent()) {
        read(spec, folder.get(), macros, diagnostics);
      } else {
        diagnostics.error(
            spec.revision().at().concealed(),
            "the package " + spec + " has not been fetched at " + spec.revision(),
            "run: grainline deps");
      }
    }
    if (diagnostics.errorCount() > errors) {
      // Every use of the missing macros would be reported too.
      diagnostics.throwErrors();
    }
    return macros;
  }

  private static void read(
      PackageSpec spec, Path folder, Map<String, TextFile> macros, Diagnostics diagnostics) {
    ProjectFiles files = ProjectFiles.in(folder);
    for (String path :
        Stream.of("macros", "tests").flatMap(each -> files.list(each).stream()).toList()) {
      String shown = "packages/" + spec + "/" + path;
      String name =
          spec + "/" + path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.sql$", "");
      if (!isInside(folder, path)) {
        diagnostics.error(
            Location.of(shown),
            "the file is outside its package",
            "delete .grainline/packages, and run: grainline deps");
      } else if (macros.containsKey(name)) {
        diagnostics.error(
            Location.of(shown),
            "the name \"" + name + "\" is taken by " + macros.get(name).path(),
            "rename one of them in the package");
      } else {
        files
            .text(path, diagnostics)
            .ifPresent(file -> macros.put(name, new TextFile(shown, file.content())));
      }
    }
  }

  private static boolean isInside(Path folder, String path) {
    try {
      return folder.resolve(path).toRealPath().startsWith(folder.toRealPath());
    } catch (IOException gone) {
      return false;
    }
  }
}
