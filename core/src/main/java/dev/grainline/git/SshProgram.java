package dev.grainline.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.RemoteSession;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.util.FS;

/** Reaches a host with the user's own {@code ssh}, which has their keys and known hosts. */
final class SshProgram extends SshSessionFactory {
  static List<String> arguments(URIish uri, String command) {
    List<String> arguments = new ArrayList<>(List.of("ssh"));
    if (uri.getPort() > 0) {
      arguments.addAll(List.of("-p", String.valueOf(uri.getPort())));
    }
    arguments.add(uri.getUser() == null ? uri.getHost() : uri.getUser() + "@" + uri.getHost());
    arguments.add(command);
    return arguments;
  }

  @Override
  public RemoteSession getSession(URIish uri, CredentialsProvider logins, FS fs, int timeout) {
    return new RemoteSession() {
      @Override
      public Process exec(String command, int seconds) throws IOException {
        return new ProcessBuilder(arguments(uri, command)).start();
      }

      @Override
      public void disconnect() {}
    };
  }

  @Override
  public String getType() {
    return "ssh";
  }
}
