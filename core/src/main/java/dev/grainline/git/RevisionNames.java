package dev.grainline.git;

import dev.grainline.diagnostic.GrainlineException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.AmbiguousObjectException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.BranchConfig;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ReflogEntry;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.RefSpec;

/**
 * Finds the commit that a name stands for, as gitrevisions(7) has it. JGit's own reading lacks
 * several spellings, and takes every upstream to be on {@code origin}.
 */
final class RevisionNames {
  private static final Pattern PARTS =
      Pattern.compile("(?<start>[^~^:{]*?)(?<marks>(?:@\\{[^}]*})*)(?<steps>[~^].*)?");
  private static final Pattern MARK = Pattern.compile("@\\{([^}]*)}");
  private static final Pattern CHECKOUT = Pattern.compile("checkout: moving from (\\S+) to ");
  private static final Pattern STEP =
      Pattern.compile("\\^\\{(?:commit|tag|object)?}|([~^])(\\d{0,9})");

  /** An id or the start of one, which may follow what {@code git describe} puts before it. */
  private static final Pattern ID = Pattern.compile("(?:.+-g)?(\\p{XDigit}{2,40})");

  private final Repository repository;
  private final Refs refs;
  private final String name;

  private RevisionNames(Repository repository, String name) {
    this.repository = repository;
    this.refs = new Refs(repository);
    this.name = name;
  }

  static Optional<RevCommit> resolve(Repository repository, String name) throws IOException {
    return new RevisionNames(repository, name).commit();
  }

  private Optional<RevCommit> commit() throws IOException {
    if (name.startsWith(":/") || name.contains("^{/")) {
      throw unsupported("by its message");
    }
    Matcher parts = PARTS.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Optional<String> start = Optional.of(parts.group("start").replaceFirst("^@$", Constants.HEAD));
    for (Matcher mark = MARK.matcher(parts.group("marks")); start.isPresent() && mark.find(); ) {
      start = marked(start.get(), mark.group(1).toLowerCase(Locale.ROOT));
    }
    Optional<ObjectId> id = start.isPresent() ? object(start.get()) : Optional.empty();
    try (RevWalk walk = new RevWalk(repository)) {
      return id.isPresent()
          ? ancestor(walk, id.get(), Optional.ofNullable(parts.group("steps")).orElse(""))
          : Optional.empty();
    } catch (MissingObjectException | IncorrectObjectTypeException none) {
      return Optional.empty();
    }
  }

  private Optional<ObjectId> object(String start) throws IOException {
    Optional<Refs.Found> ref = ObjectId.isId(start) ? Optional.empty() : refs.find(start);
    Matcher id = ID.matcher(start);
    if (ref.isPresent() || !id.matches()) {
      return ref.map(Refs.Found::id);
    }
    try {
      return Optional.ofNullable(repository.resolve(id.group(1)));
    } catch (AmbiguousObjectException several) {
      throw refusal("more than one id starts that way", "give more of the commit's id");
    }
  }

  private static Optional<RevCommit> ancestor(RevWalk walk, ObjectId id, String steps)
      throws IOException {
    RevCommit commit = walk.parseCommit(id);
    Matcher step = STEP.matcher(steps);
    for (int at = 0; at < steps.length(); at = step.end()) {
      if (!step.region(at, steps.length()).lookingAt()) {
        return Optional.empty();
      }
      if (step.group(1) != null) {
        int number = step.group(2).isEmpty() ? 1 : Integer.parseInt(step.group(2));
        boolean isBack = step.group(1).equals("~");
        int parent = isBack ? 0 : number - 1;
        for (int left = isBack ? number : Math.min(number, 1); left > 0; left--) {
          if (parent >= commit.getParentCount()) {
            return Optional.empty();
          }
          commit = walk.parseCommit(commit.getParent(parent));
        }
      }
    }
    return Optional.of(commit);
  }

  /** The ref or id that a mark in braces makes of a name, which is empty for the current branch. */
  private Optional<String> marked(String start, String mark) throws IOException {
    if (mark.matches("-[1-9]\\d{0,7}")) {
      return refs.log(Constants.HEAD).stream()
          .map(entry -> CHECKOUT.matcher(entry.getComment()))
          .filter(Matcher::lookingAt)
          .skip(-Long.parseLong(mark) - 1)
          .map(checkout -> checkout.group(1))
          .findFirst()
          .filter(unused -> start.isEmpty());
    } else if (mark.matches("\\d{1,8}")) {
      return logged(start, Integer.parseInt(mark));
    } else if (!List.of("u", "upstream", "push").contains(mark)) {
      throw unsupported("by its date");
    }
    String branch = start.isEmpty() || start.equals(Constants.HEAD) ? currentBranch() : start;
    Optional<String> remote = mark.equals("push") ? pushed(branch) : upstream(branch);
    if (remote.isEmpty()) {
      throw refusal(
          "the branch " + branch + " has no upstream",
          "set one with git branch --set-upstream-to, or name the remote's branch");
    }
    return remote;
  }

  private Optional<String> logged(String start, int back) throws IOException {
    Optional<Refs.Found> ref = refs.find(start.isEmpty() ? Constants.HEAD : start);
    if (ref.isEmpty()) {
      return Optional.empty();
    }
    List<ReflogEntry> log = refs.log(start.isEmpty() ? ref.get().leaf() : ref.get().name());
    return log.stream().skip(back).findFirst().map(entry -> entry.getNewId().name());
  }

  private String currentBranch() throws IOException {
    return refs.find(Constants.HEAD)
        .map(Refs.Found::leaf)
        .filter(leaf -> leaf.startsWith(Constants.R_HEADS))
        .map(Repository::shortenRefName)
        .orElseThrow(() -> refusal("HEAD is on no branch", "name a branch, such as origin/main"));
  }

  private Optional<String> upstream(String branch) {
    return Optional.ofNullable(
        new BranchConfig(repository.getConfig(), branch).getTrackingBranch());
  }

  /** Where a push goes can hang on settings that are not read, unless all of them would agree. */
  private Optional<String> pushed(String branch) {
    Config config = repository.getConfig();
    String remote = new BranchConfig(config, branch).getPushRemote();
    remote = remote != null ? remote : config.getString("remote", null, "pushDefault");
    remote = remote != null ? remote : config.getString("branch", branch, "remote");
    String head = Constants.R_HEADS + branch;
    Optional<String> sameName =
        Stream.of(config.getStringList("remote", remote, "fetch"))
            .map(RefSpec::new)
            .filter(spec -> spec.getDestination() != null && spec.matchSource(head))
            .map(spec -> spec.expandFromSource(head).getDestination())
            .findFirst();
    if (!sameName.equals(upstream(branch))
        || config.getStringList("remote", remote, "push").length > 0) {
      throw unsupported("by where a branch is pushed, unless that is its upstream");
    }
    return sameName;
  }

  private GrainlineException unsupported(String how) {
    return refusal("Grainline does not look for a commit " + how, "give the id from git rev-parse");
  }

  private GrainlineException refusal(String reason, String fix) {
    return GrainlineException.invalid(
        "cannot find the revision \"" + name + "\": " + reason + "\n  " + fix);
  }
}
