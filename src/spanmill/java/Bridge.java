import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Java side of `tagging.py`, which describes the lines that pass. A family's Driver extends it. */
abstract class Bridge {
    abstract void train(String[] arguments) throws Exception;

    abstract void load(InputStream model) throws Exception;

    /** Fills in each token's tag and its probability. Several threads call this at once. */
    abstract void tag(String[] tokens, String[] tags, double[] probabilities);

    final void run(String[] arguments) {
        try {
            if (arguments[0].equals("train")) {
                stopWithSpanmill();
                train(Arrays.copyOfRange(arguments, 1, arguments.length));
            } else {
                serve();
            }
            System.exit(0);
        } catch (OutOfMemoryError error) {
            fail("out of memory. Give Java more, as in JDK_JAVA_OPTIONS=-Xmx32g.");
        } catch (Throwable error) {
            fail(error.getCause() == null ? error.toString() : error + ": " + error.getCause());
        }
    }

    private void serve() throws Exception {
        PrintStream answers = System.out;
        System.setOut(System.err);
        BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        load(new ByteArrayInputStream(Base64.getDecoder().decode(questions.readLine())));
        answers.println("ready");
        boolean parallel = Runtime.getRuntime().availableProcessors() > 1;
        for (String line; (line = questions.readLine()) != null; ) {
            Stream<String> sentences = Arrays.stream(line.split("\t"));
            sentences = parallel ? sentences.parallel() : sentences;
            String answer = sentences.map(this::answer).collect(Collectors.joining("", "", "\n"));
            answers.write(answer.getBytes(UTF_8));
            answers.flush();
        }
    }

    private String answer(String sentence) {
        String[] tokens = sentence.split(" ");
        String[] tags = new String[tokens.length];
        double[] probabilities = new double[tokens.length];
        tag(tokens, tags, probabilities);
        StringBuilder answer = new StringBuilder();
        for (int i = 0; i < tokens.length; i++) {
            int millionths = (int) Math.ceil(1e6 * Math.min(probabilities[i], 1));
            answer.append(tags[i]).append(' ').append(millionths).append(' ');
        }
        return answer.toString();
    }

    /** Training can take hours, and must not outlive a spanmill that was killed. */
    private static void stopWithSpanmill() {
        Thread watcher = new Thread(() -> {
            try {
                System.in.readAllBytes();
            } catch (IOException error) {
                System.err.println(error);
            }
            System.exit(1);
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    private static void fail(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
