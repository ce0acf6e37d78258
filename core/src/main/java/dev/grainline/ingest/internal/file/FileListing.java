package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Ingest;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.io.IOException;
import java.nio.file.FileSystems;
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
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The files that a source's {@code path} matches, and the folders that hold its marker. Those of a
 * store can be read until it is closed.
 */
public final class FileListing implements AutoCloseable {
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?i).*\\.(part|partial|filepart|crdownload|download|opdownload|te?mp|bak|orig|swp|_COPYING_)");
  private static final Pattern WRITERS =
      Pattern.compile(
          "_(SUCCESS|temporary|_MACOSX|delta_log|spark_metadata|(common_)?metadata|(started|committed)_\\d+)");
  private static final String ANY_FOLDERS = "**";

  private final FileTree tree;
  private final Optional<String> marker;
  private final List<String> segments = new ArrayList<>();
  private final Map<String, PathMatcher> matchers = new HashMap<>();
  private final Map<String, DataFile> files = new TreeMap<>();
  private final Set<String> marked = new TreeSet<>();
  private final Set<String> entered = new HashSet<>();

  private FileListing(FileTree tree, Optional<String> marker) {
    this.tree = tree;
    this.marker = marker;
  }

  /** Lists a source's files, wherever they are. A listing that fails is never taken as empty. */
  public static FileListing of(Ingest ingest, Source source) {
    String pattern = source.settings().get(SourceKeys.PATH);
    Optional<String> marker = SourceKeys.sensor(source).find(SourceKeys.MARKER);
    if (!SourceKeys.isRemote(source)) {
      return of(ingest.projectDirectory(), pattern, marker);
    }
    int bucket = pattern.indexOf("://") + "://".length();
    String address = pattern.indexOf('/', bucket) < 0 ? pattern + "/" : pattern;
    int key = address.indexOf('/', bucket) + 1;
    FileTree tree = StoredTree.list(ingest.connections().of(source), address, marker);
    try {
      return of(tree, pattern, address.substring(0, key), address.substring(key), marker);
    } catch (RuntimeException e) {
      tree.close();
      throw e;
    }
  }

  /** Lists local files. */
  public static FileListing of(Path project, String pattern, Optional<String> marker) {
    String plain = pattern.replace('\\', '/').replaceFirst("^(\\./)+", "");
    return of(new LocalTree(project), pattern, "", plain, marker);
  }

  /** Lists what matches {@code rest} in the folder {@code root}. */
  private static FileListing of(
      FileTree tree, String pattern, String root, String rest, Optional<String> marker) {
    FileListing listing = new FileListing(tree, marker);
    try {
      listing.search(root, rest);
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

  @Override
  public void close() {
    tree.close();
  }

  private void search(String root, String pattern) throws IOException {
    List<String> parts = List.of(pattern.split("/", -1));
    int literal = 0;
    String base = root;
    while (literal < parts.size()
        && !parts.get(literal).matches(".*[*?].*")
        && tree.isFolder(base + parts.get(literal))) {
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

    // Looked for first, so that the files that were written before it are all listed.
    if (marker.isPresent() && tree.hasMarker(folder + marker.get())) {
      marked.add(folder);
    }
    String segment = segments.get(depth);
    if (segment.equals(ANY_FOLDERS)) {
      if (entered.add(depth + " " + tree.identity(folder))) {
        visit(folder, depth + 1);
        for (String name : matches(folder, "*")) {
          if (tree.isFolder(folder + name)) {
            visit(folder + name + "/", depth);
          }
        }
      }
      return;
    }
    for (String name : matches(folder, segment)) {

      if (depth < segments.size() - 1) {
        if (tree.isFolder(folder + name)) {
          visit(folder + name + "/", depth + 1);
        }
      } else if (tree.isFile(folder + name)) {
        files.put(folder + name, tree.file(folder + name));
      }
    }
  }

  private List<String> matches(String folder, String segment) throws IOException {
    if (!segment.matches(".*[*?].*")
        && (tree.isFile(folder + segment) || tree.isFolder(folder + segment))) {
      return List.of(segment);
    }
    PathMatcher matcher =
        matchers.computeIfAbsent(
            segment, glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob));
    List<String> names = new ArrayList<>();
    // A pattern that spells out such an ending asks for those files.
    boolean takesUnfinished = UNFINISHED.matcher(segment).matches();
    for (String name : tree.children(folder)) {
      boolean isUnfinished = UNFINISHED.matcher(name).matches();
      if (matcher.matches(Path.of(name))
          && !isHousekeeping(name)
          && (takesUnfinished || !isUnfinished)) {
        names.add(name);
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
        || name.endsWith("_$folder$")
        || WRITERS.matcher(name).matches();
  }
}
