package dev.grainline.git;

import dev.grainline.diagnostic.GrainlineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** The repositories of a work tree's submodules, each opened when it is first read. */
final class Submodules implements AutoCloseable {
  /** The files of the commit that a submodule was at. */
  record Tree(Repository repository, ObjectId id) {}

  private final Path root;
  private final Map<String, Repository> opened = new HashMap<>();

  Submodules(Path root) {
    this.root = root;
  }

  /**
   * Gives nothing for a submodule that is not checked out, since the project lacks its files too.
   *
   * @param path from the root of the outermost work tree
   */
  Optional<Tree> tree(Repository parent, String path, ObjectId commit) {
    Path folder = root.resolve(path);
    if (!Files.exists(folder.resolve(Constants.DOT_GIT))) {
      String[] names = folder.toFile().list();
      if (names != null && names.length == 0) {
        return Optional.empty();
      }
      // Git keeps the repository of a submodule that has been removed.
      folder = parent.getDirectory().toPath().resolve(Constants.MODULES).resolve(path);
    }
    try {
      Repository repository = opened.get(path);
      if (repository == null) {
        repository = Repositories.open(folder);
        opened.put(path, repository);
      }
      return Optional.of(new Tree(repository, repository.parseCommit(commit).getTree()));
    } catch (MissingObjectException e) {
      throw GrainlineException.invalid(
          "the submodule %s lacks its commit %s; run git fetch in it, with --unshallow if it is shallow"
              .formatted(path, commit.name()));
    } catch (IOException | IllegalArgumentException e) {
      throw GrainlineException.invalid(
          "cannot read the submodule %s (%s); check that revision out once, and run git submodule update --init"
              .formatted(path, e.getMessage()));
    }
  }

  @Override
  public void close() {
    opened.values().forEach(Repository::close);
  }
}
