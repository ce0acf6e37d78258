package dev.grainline.cli.internal.lsp;

import static java.util.stream.Collectors.toSet;

import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Ref;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows a column's name through the models that pass it on. */
final class ColumnIndex {
  private final Snapshot snapshot;
  private final Map<Ref, List<Mention>> mentions = new HashMap<>();

  ColumnIndex(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /**
   * The column at an offset. In a file that does not load, it is sought in the relations named
   * there.
   */
  Optional<Mention> at(Document document, int offset) {
    return snapshot.concerned(document).stream()
        .flatMap(ref -> in(ref).stream())
        .filter(
            each ->
                each.at().path().equals(document.path())
                    && each.at().touches(offset)
                    && each.role() != Mention.Role.PASSES)
        .findFirst()
        .or(() -> byName(document, document.wordAt(offset)));
  }

  private Optional<Mention> byName(Document document, Stretch word) {
    if (snapshot.concerned(document).stream()
        .anyMatch(
            ref ->
                snapshot.project().has(ref)
                    && snapshot.project().columns().of(ref).isUnderstood())) {
      return Optional.empty();
    }
    String name = document.text(word);
    List<Ref> holders =
        RelationName.in(document).stream()
            .map(RelationName::ref)
            .distinct()
            .filter(
                ref ->
                    snapshot.known(ref).flatMap(known -> known.columns().listed(name)).isPresent())
            .toList();
    return holders.size() == 1
        ? Optional.of(
            new Mention(
                word,
                new Symbol.OfRelation(holders.get(0), name),
                Mention.Role.READS,
                Optional.empty()))
        : Optional.empty();
  }

  List<Mention> in(Ref ref) {
    return mentions.computeIfAbsent(ref, unused -> Mentions.of(snapshot, ref));
  }

  /** The places where a column's own model does something with its name. */
  List<Stretch> places(Symbol.OfRelation column, Mention.Role role) {
    return in(column.relation()).stream()
        .filter(each -> each.role() == role && each.symbol().equals(column))
        .map(Mention::at)
        .distinct()
        .toList();
  }

  /** The inputs' columns that a column has its name from; none if its model names it. */
  List<Symbol.OfRelation> namesakes(Symbol.OfRelation column) {
    Ref ref = column.relation();
    if (!snapshot.project().has(ref) || !places(column, Mention.Role.DEFINES).isEmpty()) {
      return List.of();
    }
    NodeColumns traced = snapshot.project().columns().of(ref);
    return traced
        .flow()
        .find(column.name())
        .map(TracedColumn::from)
        .orElseGet(traced::reads)
        .stream()
        .filter(from -> from.name().equalsIgnoreCase(column.name()) && !from.relation().equals(ref))
        .map(from -> new Symbol.OfRelation(from.relation(), from.name()))
        .toList();
  }

  /** A column, and then each that it has its name from, as far back as there is one. */
  List<Symbol.OfRelation> ancestry(Symbol.OfRelation column) {
    Set<Symbol.OfRelation> chain = new LinkedHashSet<>();
    Optional<Symbol.OfRelation> next = Optional.of(column);
    while (next.isPresent() && chain.add(next.get())) {
      next = namesakes(next.get()).stream().findFirst();
    }
    return List.copyOf(chain);
  }

  /** A column, and each downstream that has its name from it. */
  Set<Symbol.OfRelation> heirs(Symbol.OfRelation column) {
    Set<Symbol.OfRelation> family = new LinkedHashSet<>(List.of(column));
    Deque<Symbol.OfRelation> open = new ArrayDeque<>(family);
    while (!open.isEmpty()) {
      Symbol.OfRelation next = open.remove();
      for (Ref reader : snapshot.project().graph().children(next.relation())) {
        Symbol.OfRelation heir = new Symbol.OfRelation(reader, column.name());
        if (!family.contains(heir) && namesakes(heir).contains(next)) {
          family.add(heir);
          open.add(heir);
        }
      }
    }
    return family;
  }

  /** Every mention of a symbol that was found in a document, and of its heirs. */
  List<Mention> everywhere(Symbol symbol, Document seenIn) {
    Set<? extends Symbol> family =
        symbol instanceof Symbol.OfRelation column ? heirs(column) : Set.of(symbol);
    Set<Ref> holders = new LinkedHashSet<>(snapshot.concerned(seenIn));
    if (symbol instanceof Symbol.OfRelation) {
      Set<Ref> relations =
          family.stream().map(each -> ((Symbol.OfRelation) each).relation()).collect(toSet());
      holders.addAll(relations);
      relations.forEach(ref -> holders.addAll(snapshot.project().graph().children(ref)));
      // A test may read a model that its own does not.
      snapshot.files().documents().stream()
          .filter(
              each ->
                  RelationName.in(each).stream().anyMatch(name -> relations.contains(name.ref())))
          .forEach(each -> holders.addAll(snapshot.concerned(each)));
    }
    return holders.stream()
        .flatMap(ref -> in(ref).stream())
        .filter(each -> family.contains(each.symbol()))
        .distinct()
        .toList();
  }
}
