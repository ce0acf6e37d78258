package dev.grainline.diagnostic;

import static java.util.stream.Collectors.joining;

import dev.grainline.internal.Internal;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects mistakes, so that all of them are reported at once. */
public final class Diagnostics {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private int errors;
  private boolean refusesDoubts;

  public void error(Location at, String message, String fix) {
    add(Diagnostic.error(at, message, fix));
  }

  public void warning(Location at, String message, String fix) {
    add(Diagnostic.warning(at, message, fix));
  }

  /** Adds a diagnostic; one that is reported again is listed once. */
  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    if (diagnostic.isError()) {
      errors++;
    }
  }

  /** Makes an error of each doubt that is added from here on. */
  @Internal
  public void refuseDoubts() {
    refusesDoubts = true;
  }

  /** Adds a diagnostic about what is not proved right, which a strict project does not bear. */
  @Internal
  public void doubt(Diagnostic found) {
    add(refusesDoubts ? Diagnostic.error(found.at(), found.message(), found.fix()) : found);
  }

  /** How often an error was reported: compare it before and after a step to see if it failed. */
  public int errorCount() {
    return errors;
  }

  /** Everything found, by file and line. */
  public List<Diagnostic> all() {
    return found.stream()
        .sorted(
            Comparator.comparing((Diagnostic d) -> d.at().file())
                .thenComparingInt(d -> d.at().line())
                .thenComparingInt(d -> d.at().column()))
        .toList();
  }

  /** Throws the errors found so far, if there are any. */
  public void throwErrors() {
    if (errors > 0) {
      throw new GrainlineException(
          Outcome.INVALID,
          all().stream()
              .filter(Diagnostic::isError)
              .map(Diagnostic::render)
              .collect(joining("\n\n")));
    }
  }

  /** An empty one that is as strict, for work on another thread. */
  @Internal
  public Diagnostics apart() {
    Diagnostics own = new Diagnostics();
    own.refusesDoubts = refusesDoubts;
    return own;
  }
}
