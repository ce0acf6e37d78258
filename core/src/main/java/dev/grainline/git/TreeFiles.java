package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.ProjectFiles;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.treewalk.TreeWalk;

/**
 * A project's files in a commit. Links are followed as on disk, as far as they stay in the commit.
 */
final class TreeFiles implements ProjectFiles {
  private static final int LARGEST_FILE = 16 << 20;
  private static final int MOST_LINKS = 8;

  private record Found(String path, FileMode mode, ObjectId id) {}

  private final ObjectReader reader;
  private final ObjectId root;
  private final String prefix;
  private final Map<ObjectId, Map<String, Found>> folders = new HashMap<>();

  TreeFiles(ObjectReader reader, ObjectId root, String prefix) {
    this.reader = reader;
    this.root = root.copy();
    this.prefix = prefix;
  }

  @Override
  public List<String> list(String folder) {
    List<String> files = new ArrayList<>();
    collect(folder, new HashSet<>(), files);
    Collections.sort(files);
    return files;
  }

  @Override
  public Optional<byte[]> read(String path) {
    return find(prefix + path, 0).filter(TreeFiles::isFile).map(this::bytes);
  }

  private void collect(String path, Set<String> above, List<String> files) {
    Found found = find(prefix + path, 0).orElse(null);
    if (found != null && isFile(found) && !above.isEmpty()) {
      files.add(path);
    } else if (found != null && found.mode().equals(FileMode.TREE) && above.add(found.path())) {
      entries(found).keySet().stream()
          .filter(name -> !name.startsWith("."))
          .forEach(name -> collect(path + "/" + name, above, files));
      above.remove(found.path());
    }
  }

  private Optional<Found> find(String path, int links) {
    Deque<Found> way = new ArrayDeque<>(List.of(new Found("", FileMode.TREE, root)));
    List<String> names = List.of(path.split("/", -1));
    for (int i = 0; i < names.size() && !way.isEmpty(); i++) {
      String name = names.get(i);
      Found folder = way.getLast();
      if (name.equals("..")) {
        way.removeLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        Found entry = folder.mode().equals(FileMode.TREE) ? entries(folder).get(name) : null;
        if (entry == null) {
          return Optional.empty();
        }
        if (entry.mode().equals(FileMode.SYMLINK)) {
          String target = new String(bytes(entry), UTF_8);
          String rest = String.join("/", names.subList(i + 1, names.size()));
          return links == MOST_LINKS || target.startsWith("/")
              ? Optional.empty()
              : find(folder.path() + "/" + target + "/" + rest, links + 1);
        }
        way.addLast(new Found(folder.path() + "/" + name, entry.mode(), entry.id()));
      }
    }
    return Optional.ofNullable(way.peekLast());
  }

  private Map<String, Found> entries(Found folder) {
    return folders.computeIfAbsent(
        folder.id(),
        tree -> {
          Map<String, Found> entries = new HashMap<>();
          try (TreeWalk walk = new TreeWalk(reader)) {
            walk.addTree(tree);
            while (walk.next()) {
              String name = walk.getNameString();
              entries.put(name, new Found(name, walk.getFileMode(0), walk.getObjectId(0)));
            }
          } catch (IOException e) {
            throw unreadable(folder, e);
          }
          return entries;
        });
  }

  private byte[] bytes(Found file) {
    try {
      return reader.open(file.id()).getCachedBytes(LARGEST_FILE);
    } catch (IOException | LargeObjectException e) {
      throw unreadable(file, e);
    }
  }

  private static boolean isFile(Found found) {
    return (found.mode().getBits() & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
  }

  private static GrainlineException unreadable(Found found, Exception cause) {
    return new GrainlineException(
        Outcome.INVALID,
        "cannot read "
            + found.path()
            + " from git: "
            + cause.getMessage()
            + "\n  a clone that was made with --filter lacks old files; clone without it",
        cause);
  }
}
