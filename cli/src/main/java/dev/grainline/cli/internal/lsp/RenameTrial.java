package dev.grainline.cli.internal.lsp;

import dev.grainline.api.Compilation;
import dev.grainline.api.Problem;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tries a rename on a copy of the project, which must compile as well and mean the same. */
final class RenameTrial {
  private final Snapshot snapshot;
  private final Renaming.Change change;

  RenameTrial(Snapshot snapshot, Renaming.Change change) {
    this.snapshot = snapshot;
    this.change = change;
  }

  /** Refuses the change unless the copy passes. */
  void run(OpenProject project) {
    Compilation copy = project.compile(renamedFiles());
    requireNoNewProblem(project.problems(), copy.problems());
    Project after =
        copy.project()
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "nothing was renamed, since grainline.yml has a mistake: put that right first"));
    Project before = snapshot.project();
    Map<Ref, Meaning> meanings = new LinkedHashMap<>();
    // Pooled, since a test that reads several models may belong to another of them afterwards.
    Map<String, Integer> shapes = new HashMap<>();
    for (Ref ref : reached()) {
      Ref renamed = change.naming().apply(ColumnRef.any(ref)).relation();
      if (!after.has(renamed)) {
        throw refusal(ref, "would no longer load");
      }
      Meaning old = Meaning.of(before, ref, change.naming());
      Meaning next = Meaning.of(after, renamed, column -> column);
      Optional<String> difference = old.difference(next);
      if (difference.isPresent()) {
        throw refusal(ref, difference.get());
      }
      meanings.put(ref, old);
      next.shapes().forEach(shape -> shapes.merge(shape, 1, Integer::sum));
    }
    meanings.forEach(
        (ref, old) -> {
          for (String shape : old.shapes()) {
            if (shapes.merge(shape, -1, Integer::sum) < 0) {
              throw refusal(
                  ref,
                  "has SQL in which a name would stand for something else, or is used as a value");
            }
          }
        });
  }

  private static GrainlineException refusal(Ref ref, String why) {
    return GrainlineException.invalid(
        "nothing was renamed, since "
            + ref
            + " "
            + why
            + ": choose another name, or give the column an alias there first");
  }

  /** The sources and models that the edits can bear on; a macro may bear on any. */
  private List<Ref> reached() {
    Project project = snapshot.project();
    Set<Ref> reached = new HashSet<>();
    for (String path : change.edits().stream().map(edit -> edit.at().path()).distinct().toList()) {
      Set<Ref> concerned = snapshot.concerned(snapshot.files().document(path));
      reached.addAll(concerned.isEmpty() ? project.graph().order() : concerned);
    }
    reached.addAll(project.graph().descendants(reached));
    // A test may read a model that its own does not.
    Set<Ref> near = new HashSet<>(reached);
    for (Ref ref : project.graph().order().stream().filter(project::has).toList()) {
      List<Ref> group =
          Stream.concat(
                  Stream.of(ref),
                  project.node(ref).edges().stream()
                      .filter(edge -> edge.mode() == Edge.Mode.TESTED)
                      .map(Edge::input))
              .toList();
      if (group.stream().anyMatch(reached::contains)) {
        near.addAll(group);
      }
    }
    return project.graph().order().stream().filter(project::has).filter(near::contains).toList();
  }

  private EditedFiles renamedFiles() {
    EditedFiles files = snapshot.files();
    Map<String, Document> edited = new HashMap<>(files.edited());
    for (Renaming.Edit edit :
        change.edits().stream()
            .sorted(Comparator.comparingInt((Renaming.Edit each) -> each.at().from()).reversed())
            .toList()) {
      Stretch at = edit.at();
      edited.put(
          at.path(),
          edited
              .computeIfAbsent(at.path(), files::document)
              .replacing(at.from(), at.to(), edit.text()));
    }
    change
        .moves()
        .forEach(
            (from, to) -> {
              edited.put(
                  to, new Document(to, edited.getOrDefault(from, files.document(from)).text()));
              edited.remove(from);
            });
    change.created().forEach(document -> edited.put(document.path(), document));
    return new EditedFiles(files.saved(), edited, change.moves().keySet());
  }

  private void requireNoNewProblem(List<Problem> before, List<Problem> after) {
    Map<String, Integer> tolerated = new HashMap<>();
    before.forEach(
        problem ->
            tolerated.merge(
                change.moves().getOrDefault(problem.file(), problem.file()) + problem.severity(),
                1,
                Integer::sum));
    after.forEach(
        problem -> tolerated.merge(problem.file() + problem.severity(), -1, Integer::sum));
    after.stream()
        .filter(problem -> tolerated.getOrDefault(problem.file() + problem.severity(), 0) < 0)
        .findFirst()
        .ifPresent(
            problem -> {
              throw GrainlineException.invalid(
                  "nothing was renamed, since that would leave a problem in "
                      + problem.file()
                      + problem.range().map(range -> ":" + range.start().line()).orElse("")
                      + ": "
                      + problem.message());
            });
  }
}
