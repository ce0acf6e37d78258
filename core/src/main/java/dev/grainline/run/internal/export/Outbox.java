package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.toSet;

import dev.grainline.ledger.Entry;
import dev.grainline.model.Ref;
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
 * @param stream tells this model of this warehouse from any other that writes to the same place
 * @param last the number of its latest body
 * @param slot the number of the next body's table; one that a killed run left is used again
 * @param basis what the copy was made under; none before the first body
 * @param subscribers the places that have been given, or are owed, the whole table
 * @param erasure present until all that an erasure changes is queued. It is the run that is
 *     erasing, which queues and sends nothing meanwhile, or empty text once that has restated
 * @param parts its share of each body that is not yet everywhere, oldest first
 */
record Outbox(
    String stream,
    long last,
    int slot,
    Optional<Basis> basis,
    Set<String> subscribers,
    Optional<String> erasure,
    List<Part> parts) {
  static final String KIND = Entry.NOTE + "export";
  private static final int FIRST_SLOT = 1;

  /**
   * What decides how subscribers know a row.
   *
   * @param structure the table's kind, partitions and grain
   * @param zone the one in which zoned times are spelt
   */
  record Basis(String model, List<String> key, String structure, String zone) {}

  /** A {@link RowShape} without its types, which the table of changes has. */
  record Names(String model, List<String> columns, List<String> key) {}

  /**
   * One body of work.
   *
   * @param number greater than that of each earlier body of any of its members
   * @param members the identities of the models that have a part in it, parents first
   */
  record Body(String id, long number, String runId, List<Ref> members) {}

  /**
   * One model's events in one body of work, which are in a table of their own.
   *
   * @param isApplied whether the copy has taken it in
   * @param owedTo the places that have yet to get it
   */
  record Part(
      Body body,
      int slot,
      long rows,
      Names before,
      Names after,
      boolean isApplied,
      Set<String> owedTo) {
    /** Whether it is the whole table, which takes the place of what a subscriber had. */
    boolean isSnapshot() {
      return before.columns().isEmpty();
    }

    boolean isFirst() {
      return slot == FIRST_SLOT;
    }

    Part applied() {
      return new Part(body, slot, rows, before, after, true, owedTo);
    }

    Part owedOnlyTo(Predicate<String> places) {
      Set<String> left = owedTo.stream().filter(places).collect(toSet());
      return new Part(body, slot, rows, before, after, isApplied, left);
    }
  }

  static Outbox fresh() {
    String stream = UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    return new Outbox(
        stream, 0, FIRST_SLOT, Optional.empty(), Set.of(), Optional.empty(), List.of());
  }

  List<Part> owedTo(String place) {
    return parts.stream().filter(part -> part.owedTo().contains(place)).toList();
  }

  Outbox plus(Part part) {
    return new Outbox(
        stream,
        part.body().number(),
        slot + 1,
        basis,
        Stream.concat(subscribers.stream(), part.owedTo().stream()).collect(toSet()),
        erasure,
        Stream.concat(parts.stream(), Stream.of(part)).toList());
  }

  /** A part that is applied and owed to nobody is done with. */
  Outbox changing(UnaryOperator<Part> change) {
    List<Part> left =
        parts.stream()
            .map(change)
            .filter(part -> !part.isApplied() || !part.owedTo().isEmpty())
            .toList();
    return new Outbox(stream, last, slot, basis, subscribers, erasure, left);
  }

  Outbox delivered(Body body, String place) {
    return changing(
        part -> part.body().equals(body) ? part.owedOnlyTo(each -> !each.equals(place)) : part);
  }

  /** A place that is no longer listed is owed nothing, and starts anew if it comes back. */
  Outbox onlyFor(Set<String> places) {
    return withSubscribers(subscribers.stream().filter(places::contains).collect(toSet()))
        .changing(part -> part.owedOnlyTo(places::contains));
  }

  /** As before the first body, which is the whole table. */
  Outbox anew() {
    return new Outbox(stream, last, slot, Optional.empty(), Set.of(), erasure, List.of());
  }

  Outbox withBasis(Basis now) {
    return new Outbox(stream, last, slot, Optional.of(now), subscribers, erasure, parts);
  }

  Outbox withSubscribers(Set<String> places) {
    return new Outbox(stream, last, slot, basis, places, erasure, parts);
  }

  Outbox withErasure(Optional<String> run) {
    return new Outbox(stream, last, slot, basis, subscribers, run, parts);
  }
}
