package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.transport.CredentialItem;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;

/**
 * The user and password of a URL, percent-decoded as git does. If the server refuses those, they
 * are offered as written, for a password from the environment that only looks encoded.
 */
final class UrlLogin extends UsernamePasswordCredentialsProvider {
  private static final Pattern ESCAPES = Pattern.compile("(?:%(?!00)\\p{XDigit}{2})+");

  private final UsernamePasswordCredentialsProvider asWritten;
  private boolean wasRefused;

  UrlLogin(String user, String password) {
    super(decoded(user), decoded(password));
    this.asWritten = new UsernamePasswordCredentialsProvider(user, password);
  }

  @Override
  public boolean get(URIish uri, CredentialItem... items) {
    return wasRefused ? asWritten.get(uri, items) : super.get(uri, items);
  }

  @Override
  public void reset(URIish uri) {
    wasRefused = true;
  }

  /** A plus stays, and so does a percent sign that starts no escape. */
  private static String decoded(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
