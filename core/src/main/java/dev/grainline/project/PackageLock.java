package dev.grainline.project;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code grainline.lock}: the commit that each package's revision stood for when it was fetched.
 */
public final class PackageLock {
  public static final String FILE = "grainline.lock";

  private static final Key<String> GIT = Key.of("git", Shapes.TEXT, "").required();
  private static final Key<String> REVISION = Key.of("revision", Shapes.TEXT, "").required();
  private static final Key<String> COMMIT =
      Key.of("commit", Shapes.matching("a commit's full id", "^[0-9a-f]{40}$", Optional::of), "")
          .required();
  private static final Shape<List<Named<Settings>>> SHAPE =
      Shapes.mapOf(Section.of("a locked package", GIT, REVISION, COMMIT));

  private final List<Named<Settings>> entries;

  private PackageLock(List<Named<Settings>> entries) {
    this.entries = entries;
  }

  public static PackageLock read(ProjectFiles files, Diagnostics diagnostics) {
    return new PackageLock(
        files
            .text(FILE, diagnostics)
            .flatMap(file -> YamlReader.read(file, diagnostics))
            .flatMap(yaml -> SHAPE.read(yaml, diagnostics))
            .orElse(List.of()));
  }

  /** The locked commit, unless the package has been given another URL or revision since. */
  public Optional<String> commit(PackageSpec spec) {
    return entries.stream()
        .filter(entry -> entry.name().equals(spec.name()))
        .map(Named::value)
        .filter(
            keys ->
                keys.get(GIT).equals(spec.address())
                    && keys.get(REVISION).equals(spec.revision().value()))
        .map(keys -> keys.get(COMMIT))
        .findFirst();
  }

  /** The file's text, for packages and their commits. */
  public static String text(Map<PackageSpec, String> commits) {
    StringBuilder text =
        new StringBuilder("# Written by grainline deps. Commit it with the project.\n");
    commits.forEach(
        (spec, commit) ->
            text.append(
                "%s:\n  git: %s\n  revision: %s\n  commit: %s\n"
                    .formatted(
                        quoted(spec.name()),
                        quoted(spec.address()),
                        quoted(spec.revision().value()),
                        quoted(commit))));
    return text.toString();
  }

  private static String quoted(String value) {
    return new JsonPrimitive(value).toString();
  }
}
