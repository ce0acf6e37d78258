package dev.grainline.api;

import dev.grainline.materialization.Node;
import dev.grainline.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A project's problems, and the part of it that loaded in spite of them. */
public final class Compilation {
  private final List<Problem> problems;
  private final Optional<Project> project;
  private final Optional<Path> folder;

  Compilation(List<Problem> problems, Optional<Project> project, Optional<Path> folder) {
    this.problems = problems;
    this.project = project;
    this.folder = folder;
  }

  /** Every error and warning, by file and line. */
  public List<Problem> problems() {
    return problems;
  }

  /** Whether any problem is an error. */
  public boolean hasErrors() {
    return problems.stream().anyMatch(Problem::isError);
  }

  /** The names of the models that loaded, in build order. One that reads a broken one does not. */
  public List<String> models() {
    return project.stream().flatMap(part -> part.models().stream()).map(Node::name).toList();
  }

  /** The names of the sources that loaded. */
  public List<String> sources() {
    return project.stream().flatMap(part -> part.sources().stream()).map(Node::name).toList();
  }

  /**
   * The part that loaded, in full; nothing if {@code grainline.yml} cannot be read. A project with
   * errors can be looked at, and no warehouse can be opened on it.
   */
  public Optional<Project> project() {
    return project;
  }

  /** The folder that the SQL was written to, if it was. */
  public Optional<Path> sqlFolder() {
    return folder;
  }

  Compilation writtenTo(Path sqlFolder) {
    return new Compilation(problems, project, Optional.of(sqlFolder));
  }
}
