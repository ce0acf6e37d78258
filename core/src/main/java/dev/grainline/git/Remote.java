package dev.grainline.git;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.project.PackageSpec;
import dev.grainline.project.Variables;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;

/**
 * Fetches one commit of a package. The repository is held in memory, so no URL reaches the disk.
 */
final class Remote {
  private static final int TIMEOUT_SECONDS = 60;
  private static final int MOST_BYTES = 16 << 20;
  private static final int MOST_FILES = 5_000;
  private static final Pattern LOGIN =
      Pattern.compile("(?is)(https?|ssh)://([^:]*)(?::(.*))?@([^@]*)");
  private static final Pattern SSH =
      Pattern.compile("(ssh://)?(\\w(?:[\\w.-]|%40)*@)?\\w[\\w.-]+[:/][^@]*");

  /** A commit's id, and the SQL under its {@code macros} and {@code tests}, by path. */
  record Fetched(String commit, Map<String, byte[]> files) {}

  private final PackageSpec spec;
  private final Path project;
  private final Map<String, String> environment;

  Remote(PackageSpec spec, Path project, Map<String, String> environment) {
    this.spec = spec;
    this.project = project;
    this.environment = environment;
  }

  /** Fetches the locked commit, or else the one that the revision stands for now. */
  Fetched fetch(Optional<String> locked) {
    IsolatedGitConfig.installIfAsked();
    String url = expandedUrl();
    try (Repository memory =
            new InMemoryRepository.Builder()
                .setRepositoryDescription(new DfsRepositoryDescription(spec.name()))
                .setFS(FS.DETECTED)
                .build();
        Transport transport = open(memory, url);
        FetchConnection connection = transport.openFetch();
        RevWalk walk = new RevWalk(memory)) {
      String wanted = locked.orElse(spec.revision().value());
      Optional<Ref> named =
          Stream.of(Constants.R_TAGS, Constants.R_HEADS, "")
              .flatMap(prefix -> Stream.ofNullable(connection.getRef(prefix + wanted)))
              .filter(ref -> ref.getObjectId() != null)
              .findFirst();
      List<Ref> refs =
          named
              .map(List::of)
              .orElseGet(
                  () ->
                      connection.getRefs().stream()
                          .filter(ref -> ref.getName().matches("refs/(heads|tags)/.*"))
                          .toList());
      connection.fetch(NullProgressMonitor.INSTANCE, refs, Set.of());
      ObjectId id =
          named.isPresent()
              ? named.get().getObjectId()
              : wanted.matches("[0-9a-f]{7,40}") ? memory.resolve(wanted) : null;
      if (id == null || !memory.getObjectDatabase().has(id)) {
        throw refusal(
            "it has no " + (locked.isPresent() ? "commit " : "revision ") + wanted,
            locked.isPresent()
                ? "its history was rewritten; lock it anew with: grainline deps --update"
                : "name one of its tags, branches or commits");
      }
      RevCommit commit = walk.parseCommit(id);
      return new Fetched(commit.name(), files(memory, commit));
    } catch (IOException | URISyntaxException | LargeObjectException e) {
      // The cause is left out, so that no log can hold more of the URL than this message.
      throw refusal(
          PackageSpec.withoutSecrets(String.valueOf(e.getMessage())),
          "check the URL, that you may read the repository, and that its ids are SHA-1");
    }
  }

  /** The password goes to the transport apart from the URL, which JGit quotes in its messages. */
  private Transport open(Repository memory, String url) throws IOException, URISyntaxException {
    Matcher login = LOGIN.matcher(url);
    boolean hasLogin = login.matches();
    boolean isHttp = url.matches("(?is)https?://.*");
    String bare = url;
    if (hasLogin) {
      bare = login.group(1) + "://" + (isHttp ? "" : login.group(2) + "@") + login.group(4);
    }
    boolean isPath = !bare.matches("(?s)[^:]{2,}:.*") || bare.startsWith("/");
    if (!isPath && bare.contains("?")) {
      throw refusal("its URL has a query", "give a token as https://USER:${TOKEN}@HOST/PATH");
    }
    if (!isPath
        && !isHttp
        && !bare.startsWith("file://")
        && !(SSH.matcher(bare).matches() && (bare.startsWith("ssh://") || !bare.contains("://")))) {
      throw refusal(
          "that is no URL of a git repository", "give an https, ssh or file URL, or a path");
    }
    URIish address =
        isPath
            ? new URIish().setPath(project.resolve(bare).toAbsolutePath().normalize().toString())
            : new URIish(bare);
    if (address.getHost() == null && Files.isDirectory(Path.of(address.getPath()))) {
      // Opening it says why, if it is of a kind that cannot be read.
      Repositories.open(Path.of(address.getPath())).close();
    }
    Transport transport = Transport.open(memory, address);
    // JGit itself starts the program that GIT_SSH names.
    if (transport instanceof SshTransport ssh && System.getenv("GIT_SSH") == null) {
      ssh.setSshSessionFactory(new SshProgram());
    }
    transport.setTimeout(TIMEOUT_SECONDS);
    transport.setTagOpt(TagOpt.NO_TAGS);
    if (hasLogin && isHttp) {
      transport.setCredentialsProvider(
          new UrlLogin(login.group(2), Objects.toString(login.group(3), "")));
    }
    return transport;
  }

  private Map<String, byte[]> files(Repository memory, RevCommit commit) throws IOException {
    String prefix = spec.subdirectory().isEmpty() ? "" : spec.subdirectory() + "/";
    Map<String, byte[]> files = new TreeMap<>();
    long size = 0;
    try (TreeWalk walk = new TreeWalk(memory)) {
      walk.addTree(commit.getTree());
      walk.setRecursive(true);
      while (walk.next()) {
        String path =
            walk.getPathString().startsWith(prefix)
                ? walk.getPathString().substring(prefix.length())
                : "";
        boolean isWanted = path.matches("(?s)(macros|tests)(/.*)?");
        if (walk.getFileMode(0).equals(FileMode.GITLINK)
            && (isWanted || prefix.startsWith(walk.getPathString() + "/"))) {
          throw refusal(
              walk.getPathString() + " is a submodule",
              "name the submodule's own repository as a package");
        }
        if (!isWanted) {
          continue;
        }
        boolean isSql = path.endsWith(".sql");
        if ((walk.getRawMode(0) & FileMode.TYPE_MASK) != FileMode.TYPE_FILE
            || (isSql && !path.matches("[a-z]+(/[^./\\\\:\\p{Cntrl}][^/\\\\:\\p{Cntrl}]*)+"))) {
          throw refusal(
              path + " is a link, or has a name that could lead out of the package",
              "a package holds plain files, none of them hidden");
        }
        if (isSql) {
          size += walk.getObjectReader().getObjectSize(walk.getObjectId(0), Constants.OBJ_BLOB);
          if (size > MOST_BYTES || files.size() == MOST_FILES) {
            throw refusal("its SQL is past the limit of 16 MB in 5,000 files", "split it");
          }
          files.put(path, memory.open(walk.getObjectId(0)).getCachedBytes(MOST_BYTES));
        }
      }
    }
    if (files.isEmpty()) {
      throw refusal(
          "it has no SQL in " + prefix + "macros or " + prefix + "tests",
          "if the package is in a folder of the repository, name that as subdirectory");
    }
    return files;
  }

  private String expandedUrl() {
    return Variables.expand(
        spec.url().value(),
        environment,
        name -> {
          throw refusal("its URL needs the environment variable " + name, "set it");
        });
  }

  private GrainlineException refusal(String reason, String fix) {
    return GrainlineException.failed(
        spec.url().at().concealed(),
        "cannot fetch the package " + spec + " from " + spec.address() + ": " + reason,
        fix);
  }
}
