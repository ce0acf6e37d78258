package dev.grainline.engine.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What one run holds of a target, by the names of sources and models.
 *
 * @param written what it alone may change for as long as it lasts
 * @param brief what it alone may change until it has read its sources, so that others wait for it
 * @param read what it builds from
 */
public record Claim(Set<String> written, Set<String> brief, Set<String> read) {
  private static final String ALL = "*";

  /** The whole target. */
  public static final Claim EVERYTHING = new Claim(Set.of(ALL), Set.of(), Set.of());

  /** Reads {@link #text}; what cannot be read claims everything. */
  public static Claim parse(String text) {
    List<Set<String>> parts =
        Stream.of(text.split(";", -1))
            .map(
                part ->
                    Stream.of(part.split(" ", -1)).filter(name -> !name.isEmpty()).collect(toSet()))
            .toList();
    return parts.size() == 3 ? new Claim(parts.get(0), parts.get(1), parts.get(2)) : EVERYTHING;
  }

  public String text() {
    return Stream.of(written, brief, read)
        .map(names -> String.join(" ", new TreeSet<>(names)))
        .collect(joining(";"));
  }

  /** The whole target, for a run that writes these, which its messages then name. */
  public static Claim everything(Set<String> written) {
    return new Claim(union(written, Set.of(ALL)), Set.of(), Set.of());
  }

  public boolean isEverything() {
    return written.contains(ALL);
  }

  public boolean holds(String name) {
    return isEverything() || written.contains(name) || brief.contains(name);
  }

  /**
   * What this run needs and the other is writing, in words. A run may write what another only
   * reads: the ledger then makes that one's work stale.
   */
  public Optional<String> blockedBy(Claim other) {
    if (other.isEverything()) {
      return needed()
          .filter(name -> !name.equals(ALL))
          .findFirst()
          .or(() -> Optional.of("the target"));
    }
    return (isEverything() ? other.written.stream().sorted() : needed())
        .filter(other.written::contains)
        .findFirst();
  }

  /** Whether this run needs what the other will soon let go of, unless it is blocked. */
  public boolean isDelayedBy(Claim other) {
    return isEverything() || other.brief.contains(ALL) || needed().anyMatch(other.brief::contains);
  }

  /** The claim of a run that has read its sources. */
  public Claim withoutBrief() {
    return new Claim(written, Set.of(), union(read, brief));
  }

  /** The claim of a run that has ended, and whose last statements are about to. */
  public Claim ending() {
    return new Claim(Set.of(), union(written, brief), read);
  }

  /** The claim of a run that needs the target to itself for a moment. */
  public Claim brieflyAlone() {
    return new Claim(written, Set.of(ALL), read);
  }

  public Claim and(Claim more) {
    return new Claim(
        union(written, more.written), union(brief, more.brief), union(read, more.read));
  }

  private Stream<String> needed() {
    return Stream.of(written, brief, read).flatMap(names -> names.stream().sorted());
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    return Stream.concat(some.stream(), others.stream()).collect(toSet());
  }
}
