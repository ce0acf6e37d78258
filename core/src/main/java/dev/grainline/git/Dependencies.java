package dev.grainline.git;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.PackageLock;
import dev.grainline.project.PackageSpec;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Fetches a project's packages, and writes its lock file. */
public final class Dependencies {
  private final Path project;
  private final Map<String, String> environment;
  private final Consumer<String> progress;

  public Dependencies(Path project, Map<String, String> environment, Consumer<String> progress) {
    this.project = project;
    this.environment = environment;
    this.progress = progress;
  }

  /**
   * Fetches what is missing, and tells how many packages there are. If one cannot be fetched, the
   * lock file stays as it was.
   *
   * @param isUpdate whether to ask again what each revision stands for
   */
  public int install(boolean isUpdate) {
    Map<PackageSpec, String> commits = fetch(ProjectFiles.in(project), isUpdate);
    Path file = project.resolve(PackageLock.FILE);
    try {
      if (commits.isEmpty()) {
        Files.deleteIfExists(file);
      } else {
        Path draft = file.resolveSibling("." + PackageLock.FILE + "." + UUID.randomUUID());
        Files.writeString(draft, PackageLock.text(commits));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    }
    return commits.size();
  }

  /** Fetches the packages that another revision has locked, so that it can be compared. */
  public void installFor(String name) {
    try (Revision revision = Revision.open(project, name)) {
      if (Project.isIn(revision.files())) {
        fetch(revision.files(), false);
      }
    }
  }

  private Map<PackageSpec, String> fetch(ProjectFiles files, boolean isUpdate) {
    List<PackageSpec> specs = PackageSpec.of(project, files);
    Diagnostics mistakes = new Diagnostics();
    PackageLock lock = PackageLock.read(files, mistakes);
    if (mistakes.errorCount() > 0 && !isUpdate) {
      throw GrainlineException.invalid(
          mistakes.all().get(0).render() + "\nwrite the file anew with: grainline deps --update");
    }
    Map<PackageSpec, String> commits = new LinkedHashMap<>();
    for (PackageSpec spec : specs) {
      Optional<String> locked = lock.commit(spec).filter(unused -> !isUpdate);
      String commit =
          locked
              .filter(id -> Files.isDirectory(spec.folder(project, id)))
              .orElseGet(() -> store(spec, new Remote(spec, project, environment).fetch(locked)));
      commits.put(spec, commit);
      progress.accept(spec + ": " + spec.revision() + " is " + commit.substring(0, 12));
    }
    return commits;
  }

  /** The folder appears whole, or not at all. */
  private String store(PackageSpec spec, Remote.Fetched fetched) {
    Path folder = spec.folder(project, fetched.commit());
    try {
      if (!Files.isDirectory(folder)) {
        Path draft = folder.resolveSibling("draft-" + UUID.randomUUID());
        for (Map.Entry<String, byte[]> file : fetched.files().entrySet()) {
          Path path = draft.resolve(file.getKey());
          Files.createDirectories(requireNonNull(path.getParent()));
          Files.write(path, file.getValue());
        }
        Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
    return fetched.commit();
  }

  private static GrainlineException unwritable(Path path, IOException cause) {
    return new GrainlineException(
        Outcome.FAILED, "cannot write " + path + ": " + cause.getMessage(), cause);
  }
}
