package dev.grainline.project;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A package as {@code grainline.yml} names it.
 *
 * @param url as written, so it may hold a secret
 * @param subdirectory where in the repository the package is; empty for its root
 */
public record PackageSpec(String name, Text url, Text revision, String subdirectory) {
  static final String NAME = "[A-Za-z0-9_][A-Za-z0-9_-]{0,63}";

  private static final Key<Text> GIT =
      Key.of(
              "git",
              Shapes.LOCATED,
              "The repository: an https, ssh or file URL, or a path from the project. ${NAME} is read from the environment.")
          .required();
  private static final Key<Text> REVISION =
      Key.of("revision", Shapes.LOCATED, "A tag, a branch or a commit.").required();
  private static final Key<String> SUBDIRECTORY =
      Key.of(
          "subdirectory",
          Shapes.matching(
              "a folder inside the repository, such as sql/common",
              "^[\\w-][\\w.-]*(/[\\w-][\\w.-]*)*$",
              Optional::of),
          "The package's folder in the repository, if it is not the root.");

  static final Key<List<Named<Settings>>> KEY =
      Key.of(
              "packages",
              Shapes.mapOf(Section.of("a package", GIT, REVISION, SUBDIRECTORY)),
              "Macros and tests from git repositories, by the name that they are used under. grainline deps fetches them.")
          .orElse(List.of());

  /** The packages of a project, which need not load: its models may be waiting for them. */
  public static List<PackageSpec> of(Path directory, ProjectFiles files) {
    Diagnostics diagnostics = new Diagnostics();
    List<PackageSpec> specs = of(ProjectSettings.read(directory, files, diagnostics), diagnostics);
    diagnostics.throwErrors();
    return specs;
  }

  static List<PackageSpec> of(Settings project, Diagnostics diagnostics) {
    List<PackageSpec> specs = new ArrayList<>();
    for (Named<Settings> entry : project.get(KEY)) {
      Settings keys = entry.value();
      if (entry.name().matches(NAME)) {
        specs.add(
            new PackageSpec(
                entry.name(),
                keys.get(GIT),
                keys.get(REVISION),
                keys.find(SUBDIRECTORY).orElse("")));
      } else {
        diagnostics.error(
            entry.at().concealed(),
            "this cannot be a package's name",
            "use up to 64 letters, digits, _ and -");
      }
    }
    return specs;
  }

  /** Text without the user, password and query of the URLs in it. */
  public static String withoutSecrets(String text) {
    return text.replaceAll("(?i)(?<!file)://.*@", "://")
        .replaceAll("(://[^\\s?]*)\\?[^\\s\"]*", "$1");
  }

  /** The URL as it may be shown and stored. */
  public String address() {
    // A password may also stand in a URL whose scheme is mistyped, or missing.
    return withoutSecrets(url.value()).replaceFirst("(?s)^(?!file://|\\w:\\\\)[^@]*:.*@", "");
  }

  /** Where the files of one of its commits are kept. */
  public Path folder(Path project, String commit) {
    String version =
        subdirectory.isEmpty() ? commit : commit + "-" + Definitions.hash(subdirectory);
    return project.resolve(".grainline").resolve("packages").resolve(name).resolve(version);
  }

  @Override
  public String toString() {
    return name;
  }
}
