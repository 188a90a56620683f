package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.eventually;
import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Configuration;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.simp.annotation.SubscribeMapping;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.handler.TextWebSocketHandler;

/** A client speaks STOMP over a WebSocket to a server on the loopback address. */
class StompTest {
  private final Queue<String> frames = new ConcurrentLinkedQueue<>();
  private final Chat chat = new Chat();

  @Configuration(proxyBeanMethods = false)
  @EnableWebSocketMessageBroker
  static class Endpoint implements WebSocketMessageBrokerConfigurer {
    @Override
    public void registerStompEndpoints(StompEndpointRegistry endpoints) {
      endpoints.addEndpoint("/stomp");
    }
  }

  record OwnChannels(@Qualifier("chat") Executor executor, @Qualifier("ticks") TaskScheduler ticks)
      implements WebSocketMessageBrokerConfigurer {
    @Override
    public void configureClientInboundChannel(ChannelRegistration channel) {
      channel.executor(executor);
    }

    @Override
    public void configureMessageBroker(MessageBrokerRegistry broker) {
      broker.enableSimpleBroker().setTaskScheduler(ticks).setHeartbeatValue(new long[] {50, 0});
    }
  }

  @Controller
  static class Chat {
    final Gate gate = new Gate();
    final Queue<String> heard = new ConcurrentLinkedQueue<>();

    @SubscribeMapping("/where")
    String where() {
      return "served by " + executorName() + ".";
    }

    @MessageMapping("/say")
    void say(String text) {
      gate.pass();
      heard.add(text);
    }
  }

  @OnBothSides
  void trafficStaysOffAnExecutorThatIsForSomethingElse(Side side) throws Exception {
    try (App app = start(side.with().executor("orders", 1))) {
      assertThat(askWhere(connect(app))).contains("served by clientInboundChannel.");
    }
  }

  @OnBothSides
  void trafficStaysOffThePrimaryExecutor(Side side) throws Exception {
    try (App app = start(side.with().primaryExecutor("general", 2))) {
      assertThat(askWhere(connect(app))).contains("served by clientInboundChannel.");
    }
  }

  @OnBothSides
  void trafficRunsOnAForcedPrimaryExecutorBesideASecondOne(Side side) throws Exception {
    Setup setup = side.with().primaryExecutor("general", 2).executor("orders", 1);
    try (App app = start(setup.properties("spring.task.execution.mode=force"))) {
      assertThat(askWhere(connect(app))).contains("served by general.");
    }
  }

  @OnBothSides
  void trafficAndHeartbeatsRunWhereTheApplicationPutsThem(Side side) throws Exception {
    try (App app = start(ownChannels(side))) {
      assertThat(askWhere(connect(app))).contains("served by chat.");
      eventually().until(() -> frames.stream().filter("\n"::equals).count() >= 2);
    }
  }

  @OnBothSides
  void messageInHandAtCloseIsHandled(Side side) throws Exception {
    try (App app = start(ownChannels(side))) {
      send(connect(app), "SEND\ndestination:/say\ncontent-type:text/plain\n\ngoodbye");
      app.closeWhileHeldAt(chat.gate);
      assertThat(chat.heard).containsExactly("goodbye");
    }
  }

  private static Setup ownChannels(Side side) {
    return side.with(OwnChannels.class).executor("chat", 2).scheduler("ticks", 1);
  }

  private App start(Setup setup) {
    return setup
        .components(Endpoint.class)
        .features("servlet", "webmvc", "websocket", "jackson")
        .bean("controller", Chat.class, chat)
        .start();
  }

  private WebSocketSession connect(App app) throws Exception {
    TextWebSocketHandler recorder =
        new TextWebSocketHandler() {
          @Override
          protected void handleTextMessage(WebSocketSession session, TextMessage frame) {
            frames.add(frame.getPayload());
          }
        };
    String port = app.context().getEnvironment().getRequiredProperty("local.server.port");
    WebSocketSession session =
        new StandardWebSocketClient().execute(recorder, "ws://127.0.0.1:" + port + "/stomp").get();
    send(session, "CONNECT\naccept-version:1.2\nheart-beat:0,50\n\n");
    awaitFrame("CONNECTED");
    return session;
  }

  private String askWhere(WebSocketSession session) throws Exception {
    send(session, "SUBSCRIBE\nid:1\ndestination:/where\n\n");
    return awaitFrame("MESSAGE");
  }

  private static void send(WebSocketSession session, String frame) throws Exception {
    session.sendMessage(new TextMessage(frame + '\0'));
  }

  private String awaitFrame(String command) {
    return eventually()
        .until(
            () -> frames.stream().filter(frame -> frame.startsWith(command)).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }
}
