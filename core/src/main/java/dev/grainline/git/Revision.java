package dev.grainline.git;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.project.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;

/** A commit of the repository that holds a project, read from git's objects with no checkout. */
public final class Revision implements AutoCloseable {
  private final Repository repository;
  private final Submodules submodules;
  private final String commit;
  private final ProjectFiles files;

  private Revision(Repository repository, RevCommit commit, Checkout checkout) {
    this.repository = repository;
    this.submodules = new Submodules(checkout.root());
    this.commit = commit.name();
    this.files = new TreeFiles(repository, commit, checkout.prefix(), submodules);
  }

  /**
   * Finds a revision, such as {@code main}, {@code HEAD~2} or a commit's id.
   *
   * @throws GrainlineException if the project is not in git, or git has no such commit
   */
  public static Revision open(Path project, String name) {
    Checkout checkout =
        Checkout.of(project)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "the project is not in a git repository, so there is no revision \""
                            + name
                            + "\" to compare it with\n  make one with git init, and commit the project"));
    try (Repository repository = Repositories.open(checkout.root())) {
      RevCommit commit =
          RevisionNames.resolve(repository, name).orElseThrow(() -> unknown(repository, name));
      repository.incrementOpen();
      return new Revision(repository, commit, checkout);
    } catch (IOException | IllegalArgumentException e) {
      throw new GrainlineException(
          Outcome.INVALID,
          "cannot read the git repository in " + checkout.root() + ": " + e.getMessage(),
          e);
    }
  }

  /** The commit's full id. */
  public String commit() {
    return commit;
  }

  /** The project's files as they were; none if the project was not there. */
  public ProjectFiles files() {
    return files;
  }

  @Override
  public void close() {
    submodules.close();
    repository.close();
  }

  private static GrainlineException unknown(Repository repository, String name) {
    boolean isShallow = Files.exists(repository.getCommonDirectory().toPath().resolve("shallow"));
    List<String> known;
    try {
      known =
          repository.getRefDatabase().getRefs().stream()
              .map(ref -> Repository.shortenRefName(ref.getName()))
              .toList();
    } catch (IOException unlisted) {
      known = List.of();
    }
    if (repository.getRemoteNames().contains(name)) {
      return GrainlineException.invalid(
          "git does not know the default branch of \"%s\"\n  name a branch, as in %s/main, or run git remote set-head %s --auto"
              .formatted(name, name, name));
    }
    Optional<String> meant =
        known.contains("origin/" + name)
            ? Optional.of("origin/" + name)
            : Suggestions.nearest(name, known).filter(unused -> !isShallow);
    return GrainlineException.invalid(
        "git has no revision \""
            + name
            + "\"\n  "
            + meant
                .map(other -> "did you mean \"" + other + "\"?")
                .orElse(
                    isShallow
                        ? "this clone is shallow: fetch that revision, or all with git fetch --unshallow"
                        : "name a branch, a tag or a commit that has been fetched"));
  }
}
