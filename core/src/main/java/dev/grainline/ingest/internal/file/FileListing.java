package dev.grainline.ingest.internal.file;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;

/** The files that a source's {@code path} matches, and the folders that hold its marker. */
public final class FileListing {
  private static final String ANY_FOLDERS = "**";

  private final Path project;
  private final Optional<String> marker;
  private final List<String> segments = new ArrayList<>();
  private final Map<String, PathMatcher> matchers = new HashMap<>();
  private final Map<String, DataFile> files = new TreeMap<>();
  private final Set<String> marked = new TreeSet<>();
  private final Set<Path> entered = new HashSet<>();

  private FileListing(Path project, Optional<String> marker) {
    this.project = project;
    this.marker = marker;
  }

  public static FileListing of(Path project, String pattern, Optional<String> marker) {
    FileListing listing = new FileListing(project, marker);
    try {
      listing.search(pattern.replace('\\', '/').replaceFirst("^(\\./)+", ""));
      return listing;
    } catch (PatternSyntaxException | InvalidPathException e) {
      throw GrainlineException.failed(
          pattern + " is not a path or a pattern of paths\n  check its brackets and braces");
    } catch (IOException e) {
      throw GrainlineException.failed(
          "the files of "
              + pattern
              + " cannot be listed ("
              + e
              + ")\n  check that you may read them");
    }
  }

  /** The files, by name. */
  public List<DataFile> files() {
    return List.copyOf(files.values());
  }

  /** The folders that hold the marker; each ends in a slash, unless it is the project's. */
  Set<String> marked() {
    return marked;
  }

  private void search(String pattern) throws IOException {
    if (pattern.contains("://")) {
      throw GrainlineException.failed(
          "\"path\" reads local files, not addresses\n  download the files, or load them into the warehouse and use table:");
    }
    List<String> parts = List.of(pattern.split("/", -1));
    int literal = 0;
    String base = "";
    while (literal < parts.size()
        && !parts.get(literal).matches(".*[*?].*")
        && Files.isDirectory(project.resolve(base + parts.get(literal)))) {
      base += parts.get(literal++) + "/";
    }
    for (String part : parts.subList(literal, parts.size())) {
      if (part.startsWith(ANY_FOLDERS) && !part.equals(ANY_FOLDERS)) {
        segments.addAll(List.of(ANY_FOLDERS, part.substring(1)));
      } else if (!part.isEmpty()) {
        segments.add(part);
      }
    }
    if (segments.isEmpty()) {
      segments.add(ANY_FOLDERS);
    }
    if (segments.get(segments.size() - 1).equals(ANY_FOLDERS)) {
      segments.add("*");
    }
    visit(base.replaceAll("(?<=.)/+$", "/"), 0);
  }

  private void visit(String folder, int depth) throws IOException {
    Path directory = project.resolve(folder);
    // Looked for first, so that the files that were written before it are all listed.
    if (marker.isPresent() && Files.exists(directory.resolve(marker.get()))) {
      marked.add(folder);
    }
    String segment = segments.get(depth);
    if (segment.equals(ANY_FOLDERS)) {
      if (entered.add(directory.toRealPath().resolve("depth" + depth))) {
        visit(folder, depth + 1);
        for (String name : matches(directory, "*")) {
          if (Files.isDirectory(directory.resolve(name))) {
            visit(folder + name + "/", depth);
          }
        }
      }
      return;
    }
    for (String name : matches(directory, segment)) {
      Path path = directory.resolve(name);
      if (depth < segments.size() - 1) {
        if (Files.isDirectory(path)) {
          visit(folder + name + "/", depth + 1);
        }
      } else if (Files.isRegularFile(path)) {
        files.put(folder + name, DataFile.of(path, folder + name));
      }
    }
  }

  private List<String> matches(Path directory, String segment) throws IOException {
    if (!segment.matches(".*[*?].*") && Files.exists(directory.resolve(segment))) {
      return List.of(segment);
    }
    PathMatcher matcher =
        matchers.computeIfAbsent(
            segment, glob -> project.getFileSystem().getPathMatcher("glob:" + glob));
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        Path name = requireNonNull(entry.getFileName());
        if (matcher.matches(name) && !isHousekeeping(name.toString())) {
          names.add(name.toString());
        }
      }
    }
    Collections.sort(names);
    return names;
  }

  /** Whether it is something that editors, systems and writers of data leave beside the data. */
  private boolean isHousekeeping(String name) {
    return name.startsWith(".")
        || name.startsWith("~$")
        || name.endsWith("~")
        || name.equals(marker.orElse(""))
        || (name.startsWith("_")
            && name.matches(
                "_(SUCCESS|temporary|_MACOSX|(common_)?metadata|(started|committed)_\\d+)"));
  }
}
