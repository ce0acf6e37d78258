package dev.grainline.ingest;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Adapter;
import dev.grainline.ingest.internal.draft.DraftText;
import dev.grainline.ingest.internal.draft.Inference;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.internal.Internal;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.time.Interval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a source's YAML file, with types inferred from every row of its files, for review. */
public final class SourceDraft {
  private SourceDraft() {}

  /**
   * Writes {@code sources/NAME.yml}, and gives its path. An existing source is never overwritten.
   *
   * @param pattern a file, a folder or a glob, relative to the project
   * @param name by default, that of the file or folder
   * @param csv the keys of {@code csv} that the user stated
   */
  public static Path write(
      Path project, String pattern, Optional<String> name, Map<String, String> csv) {
    return write(project, pattern, name, csv, Map.of(), Connections.NONE);
  }

  /** The same, with other keys that the user stated, such as one of the project's connections. */
  @Internal
  public static Path write(
      Path project,
      String pattern,
      Optional<String> name,
      Map<String, String> csv,
      Map<String, String> keys,
      Connections connections) {
    Adapter embedded =
        Adapter.installed().stream().filter(Adapter::isEmbedded).findFirst().orElseThrow();
    Ingest ingest =
        new Ingest(
            project,
            new Places("draft"),
            ZoneOffset.UTC,
            Interval.BEGINNING,
            Clock.systemUTC(),
            embedded,
            true,
            connections);
    String place =
        keys.entrySet().stream()
            .map(each -> each.getKey() + ": " + DraftText.scalar(each.getValue()) + "\n")
            .collect(joining("", "path: " + DraftText.scalar(pattern) + "\n", ""));
    Source source = DraftText.source(place + DraftText.csv(csv));
    Diagnostics diagnostics = new Diagnostics();
    SourceKeys.validate(source, diagnostics);
    diagnostics.throwErrors();
    try (FileListing listing = FileListing.of(ingest, source)) {
      List<DataFile> files = listing.files();
      return write(project, pattern, name, files, new Inference(ingest, place, files, csv));
    }
  }

  private static Path write(
      Path project, String pattern, Optional<String> name, List<DataFile> files, Inference draft) {
    if (files.isEmpty()) {
      throw GrainlineException.invalid("no file matches " + pattern + " in " + project);
    }
    String chosen = name.orElseGet(() -> nameOf(pattern));
    if (!chosen.matches(Ref.NAME)) {
      throw GrainlineException.invalid(
          "\""
              + chosen
              + "\" cannot name a source: give --name with letters, digits and underscores");
    }
    List<DataFile> others =
        FileListing.of(project, "sources/**/" + chosen + ".{yml,yaml}", Optional.empty()).files();
    if (!others.isEmpty()) {
      throw GrainlineException.invalid(
          others.get(0).name() + " exists already: remove it, or give another --name");
    }
    String yaml = draft.yaml();
    Path file = project.resolve("sources").resolve(chosen + ".yml");
    try {
      Files.createDirectories(project.resolve("sources"));
      return Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw GrainlineException.failed(file + " cannot be written (" + e + ")");
    }
  }

  /** A path that was typed in {@code directory}, or else in the project, as a source spells it. */
  public static String pattern(Path project, Path directory, String typed) {
    String path = typed.replace('\\', '/');
    int wild = path.replace('?', '*').indexOf('*');
    int split = wild < 0 ? path.length() : path.lastIndexOf('/', wild) + 1;
    Path start = directory.resolve(path.substring(0, split)).normalize();
    boolean isTheProjects =
        !directory.startsWith(project) && Files.exists(project.resolve(path.substring(0, split)));
    if (!Files.exists(start) || (isTheProjects && !start.startsWith(project))) {
      return path;
    }
    String base =
        (start.startsWith(project) ? project.relativize(start) : start)
            .toString()
            .replace('\\', '/');
    return base + (base.isEmpty() || wild < 0 ? "" : "/") + path.substring(split);
  }

  /** The last part of the path that starts with a name: {@code orders} in {@code orders/*.csv}. */
  private static String nameOf(String pattern) {
    String name = "";
    for (String part : pattern.split("[/\\\\]", -1)) {
      String stem = SourceKeys.plainName(part.replaceFirst("([.*?\\[{].*|\\d{4}-\\d\\d.*)", ""));
      stem = stem.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceAll("^_|_$", "");
      name = stem.isEmpty() || part.contains("=") ? name : stem;
    }
    return name;
  }
}
