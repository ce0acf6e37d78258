package dev.grainline.review;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.git.Baseline;
import dev.grainline.git.DefinitionListing;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.plan.Step;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Outlook;
import dev.grainline.run.Warehouse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Makes a {@link Review}. */
final class Reviewer {
  private final Baseline baseline;
  private final Project project;
  private final Set<Ref> selected;
  private final Map<Ref, Review.Change> changes = new LinkedHashMap<>();
  private final Set<Ref> recomputed = new HashSet<>();
  private final Map<Ref, List<String>> breaks = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Reviewer(Baseline baseline, Set<Ref> selected) {
    this.baseline = baseline;
    this.project = baseline.project();
    this.selected = selected;
  }

  Review review(Supplier<Warehouse> opener) {
    baseline.warning().ifPresent(notes::add);
    project.graph().order().forEach(this::classify);
    if (!recomputed.isEmpty()) {
      consult(opener);
    }
    List<Review.Item> items = new ArrayList<>(removed());
    changes.forEach(
        (ref, change) -> {
          if (selected.contains(ref)) {
            items.add(item(project.node(ref), change));
          }
        });
    items.sort(Comparator.comparing(Review.Item::change));
    return new Review(baseline.revision(), baseline.commit(), items, notes);
  }

  private void classify(Ref ref) {
    Optional<Node> former = baseline.former(ref);
    boolean isRedefined = baseline.isRedefined(ref);
    boolean isDownstream = project.graph().parents(ref).stream().anyMatch(recomputed::contains);
    if (former.isEmpty() || isRedefined || isDownstream) {
      recomputed.add(ref);
    }
    if (former.isEmpty()) {
      breaks.put(ref, new ArrayList<>(Breaks.failures(List.of(), project.columns().problems(ref))));
      changes.put(ref, Review.Change.ADDED);
      return;
    }
    Project before = baseline.before().orElseThrow();
    Optional<String> move = Breaks.move(before, former.get(), project, project.node(ref));
    List<String> found = new ArrayList<>(move.stream().toList());
    if (!former.get().ref().equals(ref)) {
      changes.put(ref, Review.Change.RENAMED);
    } else if (isRedefined) {
      changes.put(ref, Review.Change.CHANGED);
    } else if (move.isPresent() || isDownstream) {
      changes.put(ref, isDownstream ? Review.Change.DOWNSTREAM : Review.Change.MOVED);
    }
    if (changes.containsKey(ref)) {
      Ref old = former.get().ref();
      found.addAll(
          Breaks.declared(
              former.get(),
              before.columns().of(old).flow(),
              project.node(ref),
              project.columns().of(ref).flow()));
      found.addAll(
          Breaks.failures(before.columns().problems(old), project.columns().problems(ref)));
    }
    breaks.put(ref, found);
  }

  private void consult(Supplier<Warehouse> opener) {
    try (Warehouse warehouse = opener.get()) {
      if (warehouse.states().all().isEmpty()) {
        notes.add(
            "nothing is built on the target "
                + project.targetName()
                + ", so columns are compared as the files tell them, and no partitions are counted");
        return;
      }
      try (Bench bench = warehouse.bench("review")) {
        new ColumnForecast(warehouse, bench).breaks(recomputed).forEach(this::addForecast);
      }
      Set<Ref> all = Set.copyOf(project.graph().order());
      steps.addAll(Outlook.of(warehouse, new Request.CatchUp(all, Optional.empty())).steps());
    } catch (GrainlineException unavailable) {
      if (unavailable.outcome() == Outcome.CANCELLED) {
        throw unavailable;
      }
      notes.add(
          "no partitions are counted on the target "
              + project.targetName()
              + ": "
              + unavailable.getMessage().lines().findFirst().orElse(""));
    }
  }

  /** The engine's complaint is left out where the files have told why the model would fail. */
  private void addForecast(Ref ref, List<String> found) {
    List<String> known = breaks.computeIfAbsent(ref, unused -> new ArrayList<>());
    boolean isExplained = known.stream().anyMatch(each -> each.startsWith(Breaks.FAILS));
    found.stream()
        .filter(each -> !(isExplained && each.startsWith(Breaks.FAILS)))
        .forEach(known::add);
  }

  private Review.Item item(Node node, Review.Change change) {
    Ref ref = node.ref();
    boolean hasDiff = change == Review.Change.ADDED || baseline.isRedefined(ref);
    return new Review.Item(
        ref,
        change,
        node.declared().settings().find(Keys.OWNER),
        hasDiff ? DefinitionListing.diff(baseline.former(ref), node) : "",
        breaks.getOrDefault(ref, List.of()).stream().distinct().toList(),
        steps.stream().filter(step -> step.model().equals(ref)).toList());
  }

  private List<Review.Item> removed() {
    Set<Ref> kept =
        project.graph().order().stream()
            .flatMap(ref -> baseline.former(ref).stream())
            .map(Node::ref)
            .collect(Collectors.toSet());
    return baseline.before().stream()
        .flatMap(
            before ->
                before.graph().order().stream()
                    .filter(ref -> !kept.contains(ref))
                    .map(before::node)
                    .map(
                        node ->
                            new Review.Item(
                                node.ref(),
                                Review.Change.REMOVED,
                                node.declared().settings().find(Keys.OWNER),
                                "",
                                node instanceof ModelNode model
                                    ? List.of(before.table(model) + " is no longer kept up to date")
                                    : List.of(),
                                List.of())))
        .toList();
  }
}
