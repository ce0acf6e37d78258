package dev.grainline.cli.internal.lsp;

import static java.util.stream.Collectors.toSet;

import dev.grainline.api.Problem;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A project as its text is at one moment.
 *
 * @param lost the sources and models that a mistake keeps from loading, as they last were
 */
record Snapshot(EditedFiles files, Project project, Map<Ref, Known> lost) {
  /** A source or a model, and its columns. */
  record Known(Node node, Flow columns) {}

  /** What came of reading some files again, and the problems that were found in doing so. */
  record Reread(Snapshot snapshot, Set<String> paths, List<Problem> problems) {}

  Optional<Known> known(Ref ref) {
    return project.has(ref)
        ? Optional.of(new Known(project.node(ref), project.columns().of(ref).flow()))
        : Optional.ofNullable(lost.get(ref));
  }

  /** The sources and models whose problems and names a file has a part in. */
  Set<Ref> concerned(Document document) {
    if (document.path().startsWith("tests/")) {
      return RelationName.in(document).stream().map(RelationName::ref).collect(toSet());
    }
    return Document.owner(document.path()).map(Set::of).orElse(Set.of());
  }

  /** The snapshot that follows this one, and remembers what it has lost. */
  Snapshot then(EditedFiles nextFiles, Project next, Collection<Ref> changed) {
    Map<Ref, Known> gone = new HashMap<>(lost);
    for (Ref ref : changed) {
      if (!next.has(ref)) {
        known(ref).ifPresent(known -> gone.put(ref, known));
      }
    }
    gone.keySet().removeIf(next::has);
    return new Snapshot(nextFiles, next, gone);
  }

  /** Reads some sources and models from other text, and takes the rest as they are. */
  Reread reread(EditedFiles now, Set<Ref> refs) {
    Set<String> paths = new HashSet<>();
    refs.forEach(ref -> paths.addAll(now.paths(ref)));
    Diagnostics diagnostics = new Diagnostics();
    Project next = linked(now, refs, diagnostics);
    refs.stream()
        .filter(next::has)
        .forEach(ref -> next.columns().problems(ref).forEach(diagnostics::add));
    return new Reread(
        then(now, next, refs),
        paths,
        diagnostics.all().stream().map(each -> Problem.of(each, now)).toList());
  }

  /** The project with some sources and models linked from other text, and not yet traced. */
  Project linked(EditedFiles now, Set<Ref> refs, Diagnostics diagnostics) {
    Set<String> paths = new HashSet<>();
    refs.forEach(ref -> paths.addAll(now.paths(ref)));
    for (String test : now.list("tests")) {
      String text = now.document(test).text();
      if (refs.stream().anyMatch(ref -> text.contains("." + ref.name()))) {
        paths.add(test);
      }
    }
    return project.reread(now.only(paths), diagnostics);
  }
}
