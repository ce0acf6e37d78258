package dev.grainline.sql.internal.bind;

import dev.grainline.diagnostic.Suggestions;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds what a dotted name stands for. */
final class Resolver {
  private static final int MOST_QUALIFIERS = 3;

  private final Binding binding;

  /** The name that the last column found has in its relation. */
  private @Nullable String spelling;

  Resolver(Binding binding) {
    this.binding = binding;
  }

  @Nullable String spelling() {
    return spelling;
  }

  /**
   * The value of a name; or null if it has none.
   *
   * @param isAggregated whether it is inside an aggregate, where columns come before aliases
   */
  @Nullable Scalar find(List<Name> parts, Scope innermost, boolean isAggregated) {
    Name first = parts.get(0);
    spelling = null;
    List<Scalar> choices = new ArrayList<>(1);
    for (Scope scope = innermost; scope != null; scope = scope.outer) {
      binding.spend(1);
      Scalar qualified = parts.size() > 1 ? qualified(parts, scope) : null;
      if (qualified != null) {
        scope.isRead = true;
        return qualified;
      }
      List<Entry> found = exactly(scope.entries.named(first.text()), first);
      if (!found.isEmpty()) {
        scope.isRead = true;
        spelling = parts.size() == 1 ? found.get(0).name() : null;
        Scope behind = scope.outer;
        List<Entry> rivals =
            behind != null && behind.kind == Scope.Kind.RIVAL_ALIASES && !isAggregated
                ? behind.entries.named(first.text())
                : List.of();
        if (scope.kind == Scope.Kind.COLUMNS
            && rivals.isEmpty()
            && (choices.isEmpty() || found.size() == 1)) {
          choices.add(only(found, first));
        } else {
          addAll(found, scope, choices, first);
          addAll(rivals, scope, choices, first);
        }
        return refer(parts, 0, Scalars.either(choices));
      }
      if (parts.size() == 1 && choices.isEmpty() && binding.functions.isBare(first)) {
        continue;
      }
      for (Entry rest : scope.entries.rests()) {
        scope.isRead = true;
        choices.add(unlisted(rest, first));
      }
      List<Source> rows =
          parts.size() == 1 && binding.has(Trait.ROW_REFERENCES)
              ? scope.sources(parts, 0)
              : List.of();
      if (!rows.isEmpty()) {
        scope.isRead = true;
        binding.wholeInputs.addAll(rows.get(0).shapedBy());
        choices.add(Stars.wholeRow(rows.get(0).columns().all()));
      }
    }
    return choices.isEmpty() ? null : refer(parts, 0, Scalars.either(choices));
  }

  private void addAll(List<Entry> entries, Scope scope, List<Scalar> choices, Name name) {
    for (Entry entry : entries) {
      int height = Scalars.height(entry.value());
      binding.descend(height);
      binding.descend(-height);
      binding.spend(Scalars.all(entry.value()).size());
      if (scope.depth != binding.depth && Scalars.has(entry.value(), Scalars::spansRows)) {
        binding.giveUp("a subquery names an aggregate of the query around it", name.range());
      }
      choices.add(entry.value());
    }
  }

  private @Nullable Scalar qualified(List<Name> parts, Scope scope) {
    for (int index = Math.min(MOST_QUALIFIERS, parts.size() - 1) - 1; index >= 0; index--) {
      List<Source> sources = scope.sources(parts, index);
      if (index > 0 && !sources.isEmpty() && isNamedHere(parts, scope)) {
        binding.giveUp("a name may be a schema's or a column's", parts.get(0).range());
      }
      // A tag that is rendered as a subquery gives way to an enclosing relation of its name.
      if (sources.size() > 1
          || (sources.size() == 1
              && !sources.get(0).tagNames().isEmpty()
              && scope.hidesRelation(parts.get(index)))) {
        binding.giveUp("two relations have one name", parts.get(index).range());
      }
      for (Source source : sources) {
        Scalar column = in(source.columns(), parts.get(index + 1));
        if (column != null) {
          spelling = index + 2 == parts.size() ? spelling : null;
          return refer(parts, index + 1, column);
        }
      }
    }
    return null;
  }

  private static boolean isNamedHere(List<Name> parts, Scope scope) {
    return !scope.sources(parts, 0).isEmpty()
        || !scope.entries.named(parts.get(0).text()).isEmpty();
  }

  /** The column of this name among some, or null. */
  @Nullable Scalar in(Entries columns, Name name) {
    List<Entry> found = exactly(columns.named(name.text()), name);
    if (!found.isEmpty()) {
      spelling = found.get(0).name();
      return only(found, name);
    }
    List<Scalar> choices = new ArrayList<>();
    for (Entry rest : columns.rests()) {
      choices.add(unlisted(rest, name));
    }
    return choices.isEmpty() ? null : Scalars.either(choices);
  }

  private Scalar unlisted(Entry rest, Name name) {
    binding.spend(1);
    String key = binding.has(Trait.EXACT_NAMES) ? binding.spell(name) : Entries.key(name.text());
    return rest.value() instanceof Scalar.Ref ref
        ? new Scalar.Unlisted(ref.slot(), key)
        : rest.value();
  }

  private List<Entry> exactly(List<Entry> found, Name name) {
    if (found.isEmpty() || !binding.has(Trait.EXACT_NAMES)) {
      return found;
    }
    List<Entry> exact = new ArrayList<>(found);
    exact.removeIf(entry -> !binding.spell(name).equals(entry.name()));
    if (exact.isEmpty()) {
      binding.giveUp("a name differs from a column's only in case", name.range());
    }
    return exact.isEmpty() ? found : exact;
  }

  private Scalar only(List<Entry> found, Name name) {
    if (found.size() == 1) {
      return found.get(0).value();
    }
    binding.spend(found.size());
    List<Entry> merged = found.stream().filter(binding.merged::contains).toList();
    if (merged.size() == 1 && binding.has(Trait.USING_COMES_FIRST)) {
      return merged.get(0).value();
    }
    Set<String> relations = new LinkedHashSet<>();
    Set<Range> places = new HashSet<>();
    for (Entry entry : found) {
      relations.add(entry.relation());
      places.add(entry.range());
    }
    relations.remove("");
    if (places.size() == 1 || binding.leniency > 0) {
      binding.giveUp("a relation has two columns named " + name.text(), name.range());
    } else if (binding.takesProblems()) {
      binding.problems.add(Problem.ambiguous(name, List.copyOf(relations)));
    }
    return Scalars.either(new Entries(found).values());
  }

  /** Notes that one part names a column, and takes the parts after it as fields. */
  private Scalar refer(List<Name> parts, int index, Scalar column) {
    // A new record for each mention, so that each can be told from the others.
    Scalar value = column instanceof Scalar.Ref ref ? ref.slot().ref() : column;
    binding.references.add(new Reference(parts.get(index), value));
    for (int i = index + 1; i < parts.size(); i++) {
      value = Scalars.operator("." + parts.get(i).text(), List.of(value));
    }
    return value;
  }

  /** Reports a name that was not found, unless the engine may know it. */
  Scalar missing(List<Name> parts, Scope innermost) {
    List<String> columns = new ArrayList<>();
    List<String> relations = new ArrayList<>();
    if (!binding.takesProblems() || binding.functions.isHidden(parts.get(0))) {
      return binding.takesProblems() ? doubt(parts.get(0)) : Scalars.NULL;
    }
    for (Scope scope = innermost; scope != null; scope = scope.outer) {
      for (int index = 0; index < Math.min(MOST_QUALIFIERS, parts.size() - 1); index++) {
        for (Source source : scope.sources(parts, index)) {
          return missing(parts.get(index + 1), source.columns(), " in " + source.name());
        }
      }
      if (mayBeNameless(parts.get(0), scope.entries)) {
        return doubt(parts.get(0));
      }
      columns.addAll(scope.entries.names());
      scope.sources.stream()
          .map(Source::name)
          .filter(name -> !name.isEmpty())
          .forEach(relations::add);
    }
    if (binding.leniency > 0) {
      return doubt(parts.get(0));
    }
    boolean isRelation =
        parts.size() > 1 && Suggestions.nearest(parts.get(0).text(), columns).isEmpty();
    binding.problems.add(
        isRelation
            ? Problem.unknown(Problem.Kind.UNKNOWN_RELATION, parts.get(0), "", relations)
            : Problem.unknown(
                Problem.Kind.UNKNOWN_COLUMN, parts.get(0), "", new TreeSet<>(columns)));
    return Scalars.NULL;
  }

  /** Reports a name that is not among some columns, unless the engine may know it. */
  Scalar missing(Name name, Entries columns, String where) {
    boolean mayBeCall =
        binding.has(Trait.EXACT_NAMES) && binding.functions.isKnown(Entries.key(name.text()));
    if (binding.leniency > 0
        || mayBeCall
        || binding.functions.isHidden(name)
        || mayBeNameless(name, columns)) {
      return doubt(name);
    }
    if (binding.takesProblems()) {
      binding.problems.add(
          Problem.unknown(Problem.Kind.UNKNOWN_COLUMN, name, where, columns.names()));
    }
    return Scalars.NULL;
  }

  /** The names that engines make up need quotes, unless they are taken from within the item. */
  private boolean mayBeNameless(Name name, Entries columns) {
    return (columns.hasNameless() && (name.isQuoted() || binding.has(Trait.BORROWED_NAMES)))
        || (name.isQuoted() && name.text().contains("("));
  }

  private Scalar doubt(Name name) {
    return binding.giveUp("it is not known what \"" + name.text() + "\" stands for", name.range());
  }
}
