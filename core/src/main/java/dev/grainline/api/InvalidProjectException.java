package dev.grainline.api;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.util.List;

/** A call was refused for mistakes in the project. Its message shows all of them. */
public final class InvalidProjectException extends GrainlineException {
  private static final long serialVersionUID = 1L;

  private final transient List<Problem> problems;

  InvalidProjectException(List<Problem> errors) {
    super(Outcome.INVALID, errors.stream().map(Problem::text).collect(joining("\n\n")));
    this.problems = errors;
  }

  /** The errors, by file and line. */
  public List<Problem> problems() {
    return problems;
  }
}
