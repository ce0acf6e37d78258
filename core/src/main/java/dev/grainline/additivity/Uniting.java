package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rows of several inputs. No key and no claim holds across them. */
final class Uniting {
  private Uniting() {}

  /**
   * Unites profiles whose columns have the same names.
   *
   * @param branchColumn the column that tells the branches apart
   * @param labels its text in each branch, if that is known
   */
  static Profile of(
      List<Profile> inputs, Optional<String> branchColumn, List<String> labels, String route) {
    Set<String> names = new LinkedHashSet<>();
    inputs.forEach(input -> names.addAll(input.columns.keySet()));
    branchColumn.ifPresent(names::remove);
    List<Profile> branches = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Profile input = inputs.get(i);
      Set<String> lacking =
          input.isOpen ? ColumnSets.minus(names, input.columns.keySet()) : Set.of();
      Profile branch = input.knowing(lacking);
      for (String name : lacking) {
        branch = branch.with(name, branch.quantity(name).map(Hazard::doubted));
      }
      branches.add(
          branchColumn.isPresent() ? labelled(branch, branchColumn.get(), labels, i) : branch);
    }
    List<Set<String>> apart = branchColumn.stream().map(Set::of).toList();
    Hazard twice =
        new Hazard(
            new Hazard.Copy(
                "several branches of " + route + " may hold the same source rows",
                "give the branches filters on one column of the source that no row can meet both of"),
            Verdict.UNPROVED,
            Set.of(),
            apart);
    Map<String, Quantity> columns = new LinkedHashMap<>();
    for (String name : names) {
      List<Quantity> parts = new ArrayList<>();
      List<Quantity> known = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        Optional.ofNullable(branches.get(i).columns.get(name)).ifPresent(parts::add);
        Optional.ofNullable(inputs.get(i).columns.get(name)).ifPresent(known::add);
      }
      Quantity united = united(parts, twice).as(nature(known));
      for (Quantity part : parts.size() > 1 ? parts : List.<Quantity>of()) {
        if (part.nature() instanceof Quantity.Distinct count) {
          String dimension = ColumnSets.shown(branchColumn.orElse("branch"));
          Hazard.Overlap overlap =
              new Hazard.Overlap(count.entity(), dimension, Stay.NEVER, Stay.ALWAYS);
          united = united.plus(new Hazard(overlap, Verdict.WRONG, Set.of(), apart));
          break;
        }
      }
      columns.put(name, ColumnSets.isMark(name) ? Quantity.PLAIN : united);
    }
    branchColumn.ifPresent(name -> columns.put(name, Quantity.PLAIN));
    Quantity rows =
        branches.stream().map(each -> each.rows).reduce(Quantity::or).orElse(Quantity.PLAIN);
    List<Quantity> others =
        branches.stream()
            .filter(each -> each.isOpen)
            .map(each -> each.other.map(Hazard::doubted))
            .toList();
    Quantity other = united(others, twice).plus(rows.hazards());
    return new Profile(columns, other, rows, List.of(), List.of(), !others.isEmpty());
  }

  /** A branch's hazards lie within it, so the rows of any other branch are free of them. */
  private static Profile labelled(Profile branch, String column, List<String> labels, int index) {
    List<Set<String>> elsewhere = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      if (i != index) {
        elsewhere.add(Set.of(Condition.isEqual(column, labels.get(i))));
      }
    }
    return branch.map(
        hazard ->
            hazard.ownedBy(ColumnSets.plus(hazard.owner(), Set.of(column))).orUnless(elsewhere));
  }

  private static Quantity united(List<Quantity> parts, Hazard twice) {
    Quantity all = parts.isEmpty() ? Quantity.PLAIN : parts.get(0);
    for (int i = 1; i < parts.size(); i++) {
      Quantity part = parts.get(i);
      boolean isShared =
          part.nature() != Quantity.Simple.FLAG
              && part.flattened().traits().meets(all.flattened().traits());
      all = isShared ? all.or(part).plus(twice) : all.or(part);
    }
    return all;
  }

  /** Measures that are made alike, each with its state, can still be combined. */
  private static Quantity.Nature nature(List<Quantity> parts) {
    Quantity.Nature first = parts.get(0).nature();
    if (parts.stream().allMatch(part -> mergeAlike(first, part.nature()))) {
      return first instanceof Quantity.Distinct count
          ? new Quantity.Distinct(count.entity(), count.model(), count.stored(), List.of(), true)
          : first;
    }
    return parts.stream().map(Quantity::derived).reduce(Quantity::or).orElseThrow().nature();
  }

  private static boolean mergeAlike(Quantity.Nature a, Quantity.Nature b) {
    if (a instanceof Quantity.Distinct one && b instanceof Quantity.Distinct other) {
      return one.stored().flatMap(own -> other.stored().filter(own::mergesAs)).isPresent();
    } else if (a instanceof Quantity.Formula one && b instanceof Quantity.Formula other) {
      return one.operands().equals(other.operands())
          && one.sql()
              .canonical(Template.Hole::toString)
              .equals(other.sql().canonical(Template.Hole::toString));
    }
    return a instanceof Quantity.Folded one
        && b instanceof Quantity.Folded other
        && one.mergesAs(other);
  }
}
