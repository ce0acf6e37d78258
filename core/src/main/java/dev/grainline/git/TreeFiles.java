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
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;

/**
 * A project's files in a commit. Links are followed as on disk, as far as they stay in the commit,
 * and a submodule has the files of the commit that it was at.
 */
final class TreeFiles implements ProjectFiles {
  private static final int LARGEST_FILE = 16 << 20;
  private static final int MOST_LINKS = 8;

  private record Found(String path, FileMode mode, Repository repository, ObjectId id) {}

  private final Found root;
  private final String commit;
  private final String prefix;
  private final Submodules submodules;
  private final Map<ObjectId, Map<String, Found>> folders = new HashMap<>();

  TreeFiles(Repository repository, RevCommit commit, String prefix, Submodules submodules) {
    this.root = new Found("", FileMode.TREE, repository, commit.getTree().copy());
    this.commit = commit.name();
    this.prefix = prefix;
    this.submodules = submodules;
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
    Deque<Found> way = new ArrayDeque<>(List.of(root));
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
        Found here =
            new Found(folder.path() + "/" + name, entry.mode(), folder.repository(), entry.id());
        if (entry.mode().equals(FileMode.SYMLINK)) {
          String target = new String(bytes(here), UTF_8);
          String rest = String.join("/", names.subList(i + 1, names.size()));
          return links == MOST_LINKS || target.startsWith("/")
              ? Optional.empty()
              : find(folder.path() + "/" + target + "/" + rest, links + 1);
        }
        way.addLast(here.mode().equals(FileMode.GITLINK) ? entered(here) : here);
      }
    }
    return Optional.ofNullable(way.peekLast());
  }

  private Found entered(Found submodule) {
    return submodules
        .tree(submodule.repository(), submodule.path().substring(1), submodule.id())
        .map(tree -> new Found(submodule.path(), FileMode.TREE, tree.repository(), tree.id()))
        .orElse(submodule);
  }

  private Map<String, Found> entries(Found folder) {
    return folders.computeIfAbsent(
        folder.id(),
        tree -> {
          Map<String, Found> entries = new HashMap<>();
          try (TreeWalk walk = new TreeWalk(folder.repository())) {
            walk.addTree(tree);
            while (walk.next()) {
              String name = walk.getNameString();
              entries.put(
                  name,
                  new Found(name, walk.getFileMode(0), folder.repository(), walk.getObjectId(0)));
            }
          } catch (IOException e) {
            throw unreadable(folder, e);
          }
          return entries;
        });
  }

  private byte[] bytes(Found file) {
    try {
      return file.repository().open(file.id()).getCachedBytes(LARGEST_FILE);
    } catch (IOException | LargeObjectException e) {
      throw unreadable(file, e);
    }
  }

  private static boolean isFile(Found found) {
    return (found.mode().getBits() & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
  }

  /** The cause and its fix are on one line, which is all that a warning quotes. */
  private GrainlineException unreadable(Found found, Exception cause) {
    String reason = String.valueOf(cause.getMessage());
    if (cause instanceof LargeObjectException) {
      reason = "it is past the limit of 16 MB";
    } else if (cause instanceof MissingObjectException
        && Repositories.isPartial(found.repository())) {
      reason =
          "this clone was made with --filter, and lacks it; clone without that, or fetch it with"
              + " git diff --stat --submodule=diff "
              + commit;
    }
    return new GrainlineException(
        Outcome.INVALID, "cannot read ." + found.path() + " from git: " + reason, cause);
  }
}
