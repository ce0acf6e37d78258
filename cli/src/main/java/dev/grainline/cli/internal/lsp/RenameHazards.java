package dev.grainline.cli.internal.lsp;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses to rename a column where harm would follow that no compiled copy can show. */
final class RenameHazards {
  private static final Pattern SECTION =
      Pattern.compile("(?s)\\{\\{\\s*[#^]\\s*([^\\s}]+).*?\\{\\{\\s*/\\s*\\1\\s*}}");
  private static final Set<String> HOOKS =
      Set.of(ModelKeys.BEFORE_BUILD.name(), ModelKeys.AFTER_PUBLISH.name());

  /** The keys whose columns are not looked for until a run. */
  private static final Set<String> NAMING_DEFAULTS =
      Set.of("sort_by", "bucket_by", "indexes", "before_build", "after_publish");

  private final Snapshot snapshot;
  private final EditedFiles files;
  private final ColumnIndex index;

  RenameHazards(Snapshot snapshot, ColumnIndex index) {
    this.snapshot = snapshot;
    this.files = snapshot.files();
    this.index = index;
  }

  /**
   * The new name must be free, history must follow it, and every reader that has the old one in its
   * text must be understood.
   */
  void requireSafe(Symbol.OfRelation column, String name) {
    Ref ref = column.relation();
    if (!name.equalsIgnoreCase(column.name())
        && snapshot.known(ref).flatMap(known -> known.columns().listed(name)).isPresent()) {
      throw GrainlineException.invalid(ref + " has a column \"" + name + "\" already");
    }
    if (snapshot.project().has(ref)
        && snapshot.project().node(ref) instanceof ModelNode model
        && model.calendar().isPresent()
        && model.declared().get(ModelKeys.ON_CHANGE) == ModelKeys.OnChange.FORWARD
        && snapshot.project().columns().of(ref).flow().find(column.name()).isPresent()) {
      throw GrainlineException.invalid(
          ref
              + " has on_change: forward, so \""
              + name
              + "\" would be NULL in its history: give the column an alias in a model that reads it");
    }
    for (Ref reader : snapshot.project().graph().children(ref)) {
      boolean isRead =
          snapshot.project().has(reader) && snapshot.project().columns().of(reader).isUnderstood();
      if (!isRead
          && Stream.concat(
                  Stream.of(reader),
                  snapshot.project().graph().descendants(Set.of(reader)).stream())
              .flatMap(each -> files.paths(each).stream())
              .anyMatch(path -> files.document(path).mentions(column.name()))) {
        throw GrainlineException.invalid(
            reader.name()
                + " may use \""
                + column.name()
                + "\", and it has a mistake or SQL that is not understood: put that right first");
      }
    }
  }

  /**
   * The old name must not stand where nothing tells what it means: in a model that is not loaded,
   * in a hook, or in a section that this target leaves out.
   */
  void requireNoneUnseen(Set<Symbol.OfRelation> family, String old, List<Mention> mentions) {
    Set<Ref> holders =
        family.stream()
            .map(Symbol.OfRelation::relation)
            .filter(
                ref -> snapshot.known(ref).flatMap(known -> known.columns().find(old)).isPresent())
            .collect(Collectors.toSet());
    Set<String> paths = new TreeSet<>();
    holders.forEach(ref -> paths.addAll(files.paths(ref)));
    mentions.forEach(mention -> paths.add(mention.at().path()));
    for (Document document : files.documents()) {
      if (RelationName.in(document).stream().anyMatch(name -> holders.contains(name.ref()))) {
        paths.add(document.path());
        Document.owner(document.path()).ifPresent(owner -> paths.addAll(files.paths(owner)));
      }
    }
    requireNoDefault(holders, old);
    for (String path : paths) {
      Document document = files.document(path);
      Optional<Ref> owner = Document.owner(path);
      List<Stretch> unread = new ArrayList<>();
      if (owner.filter(ref -> !snapshot.project().has(ref)).isPresent()) {
        unread.add(document.stretch(0, document.text().length()));
      }
      SECTION
          .matcher(document.text())
          .results()
          .forEach(section -> unread.add(document.stretch(section.start(), section.end())));
      YamlWord.in(document).stream()
          .filter(word -> !word.isKey() && HOOKS.contains(word.parent()))
          .forEach(word -> unread.add(word.at()));
      Set<Stretch> seen =
          snapshot.concerned(document).stream()
              .flatMap(ref -> index.in(ref).stream())
              .map(Mention::at)
              .collect(Collectors.toCollection(HashSet::new));
      mentions.forEach(mention -> seen.add(mention.at()));
      for (Stretch part : unread) {
        for (Stretch at : document.find(old, part.from(), part.to())) {
          if (!seen.contains(at)) {
            throw GrainlineException.invalid(
                path
                    + ":"
                    + (document.position(at.from()).getLine() + 1)
                    + " has \""
                    + old
                    + "\" in a hook, or in a section or a model that is not compiled now: change it there by hand first");
          }
        }
      }
    }
  }

  /** A folder's defaults also serve the models that keep the old name. */
  private void requireNoDefault(Set<Ref> holders, String old) {
    Document project = files.document(snapshot.project().settings().at().file());
    for (YamlWord word : YamlWord.in(project)) {
      List<String> keys = word.keys();
      if (keys.size() > 2
          && keys.get(0).equals("defaults")
          && NAMING_DEFAULTS.contains(keys.get(2))
          && !project.find(old, word.at().from(), word.at().to()).isEmpty()
          && holders.stream()
              .flatMap(ref -> files.paths(ref).stream())
              .anyMatch(path -> path.startsWith(keys.get(1).replaceFirst("/?$", "/")))) {
        throw GrainlineException.invalid(
            project.path()
                + " has \""
                + old
                + "\" in the defaults of "
                + keys.get(1)
                + ": move that key into the models first");
      }
    }
  }

  /** Some keys put a column's name into the rows, where its readers are not followed. */
  void requireNotData(Stretch at) {
    for (YamlWord word : YamlWord.in(files.document(at.path()))) {
      if (!word.isKey()
          && word.at().touches(at.from())
          && ((word.keys().contains("branches") && word.parent().equals("properties"))
              || word.isUnder("nest", "columns", YamlWord.ITEM))) {
        throw GrainlineException.invalid(
            at.path()
                + " makes \""
                + word.text().value()
                + "\" a key inside its rows, under "
                + word.parent()
                + ": rename it by hand, with the SQL that reads that key");
      }
    }
  }
}
