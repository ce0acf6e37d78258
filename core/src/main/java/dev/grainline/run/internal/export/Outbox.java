package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.toSet;

import dev.grainline.ledger.Entry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What the ledger keeps of one model's exports.
 *
 * @param stream tells this model of this warehouse from any other that writes to the same topic
 * @param last the number of its latest body
 * @param slot the number of the next body's table; one that a killed run left is used again
 * @param key the columns that name a row in the copy of what subscribers were told; none before the
 *     first body
 * @param subscribers the places that have been given, or are owed, the whole table
 * @param isErasing whether deletions are to hold the key alone
 * @param parts its share of each body that is not yet everywhere, oldest first
 */
record Outbox(
    String stream,
    long last,
    int slot,
    Optional<List<String>> key,
    Set<String> subscribers,
    boolean isErasing,
    List<Part> parts) {
  static final String KIND = Entry.NOTE + "export";

  /** The names of a row's columns, and of those among them that are its key. */
  record Shape(List<String> columns, List<String> key) {
    static final Shape NONE = new Shape(List.of(), List.of());
  }

  /**
   * One model's events in one body of work, which are in a table of their own.
   *
   * @param isSnapshot whether it is the whole table, for a new subscriber
   * @param isApplied whether the copy has taken it in
   * @param isErasure whether its deletions hold the key alone
   * @param owedTo the places that have yet to get it
   */
  record Part(
      String id,
      long number,
      String runId,
      int slot,
      long rows,
      Shape before,
      Shape after,
      boolean isSnapshot,
      boolean isApplied,
      boolean isErasure,
      Set<String> owedTo) {
    Part applied() {
      return new Part(
          id, number, runId, slot, rows, before, after, isSnapshot, true, isErasure, owedTo);
    }

    Part owedOnlyTo(Predicate<String> places) {
      return new Part(
          id,
          number,
          runId,
          slot,
          rows,
          before,
          after,
          isSnapshot,
          isApplied,
          isErasure,
          owedTo.stream().filter(places).collect(toSet()));
    }
  }

  static Outbox fresh() {
    return new Outbox(
        UUID.randomUUID().toString(), 0, 1, Optional.empty(), Set.of(), false, List.of());
  }

  Outbox plus(Part part) {
    return new Outbox(
        stream,
        part.number(),
        slot + 1,
        part.isSnapshot() && part.isApplied() ? key : Optional.of(part.after().key()),
        Stream.concat(subscribers.stream(), part.owedTo().stream()).collect(toSet()),
        isErasing,
        Stream.concat(parts.stream(), Stream.of(part)).toList());
  }

  /** A part that is applied and owed to nobody is done with. */
  Outbox changing(UnaryOperator<Part> change) {
    return new Outbox(
        stream,
        last,
        slot,
        key,
        subscribers,
        isErasing,
        parts.stream()
            .map(change)
            .filter(part -> !part.isApplied() || !part.owedTo().isEmpty())
            .toList());
  }

  /** A place that is no longer listed is owed nothing, and starts anew if it comes back. */
  Outbox onlyFor(Set<String> places) {
    return new Outbox(
            stream,
            last,
            slot,
            key,
            subscribers.stream().filter(places::contains).collect(toSet()),
            isErasing,
            parts)
        .changing(part -> part.owedOnlyTo(places::contains));
  }

  /** As before the first body, which is the whole table. */
  Outbox anew() {
    return new Outbox(stream, last, slot, Optional.empty(), Set.of(), isErasing, List.of());
  }

  Outbox erasing(boolean is) {
    return new Outbox(stream, last, slot, key, subscribers, is, parts);
  }
}
