import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import opennlp.tools.cmdline.namefind.TokenNameFinderTrainerTool;
import opennlp.tools.ml.model.MaxentModel;
import opennlp.tools.namefind.DefaultNameContextGenerator;
import opennlp.tools.namefind.NameContextGenerator;
import opennlp.tools.namefind.NameFinderME;
import opennlp.tools.namefind.TokenNameFinderModel;
import opennlp.tools.util.featuregen.AdaptiveFeatureGenerator;

/**
 * OpenNLP makes the features and weighs them. The beam search follows its BeamSearch, which copies every
 * path at every token, so it takes quadratic time, and which gives up on a very long sentence.
 * Nothing updates the adaptive features, so a sentence's tags depend on no other.
 */
final class Driver extends Bridge {
    private static final int BEAM = NameFinderME.DEFAULT_BEAM_SIZE;

    private final NameContextGenerator historyFeatures =
            new DefaultNameContextGenerator(new AdaptiveFeatureGenerator[0]);
    private ThreadLocal<NameContextGenerator> wordFeatures;
    private MaxentModel weights;
    private String[] tagOf; // by outcome

    public static void main(String[] arguments) {
        new Driver().run(arguments);
    }

    @Override
    void train(String[] arguments) {
        new TokenNameFinderTrainerTool().run("opennlp", arguments);
    }

    @Override
    void load(InputStream bytes) throws IOException {
        TokenNameFinderModel model = new TokenNameFinderModel(bytes);
        wordFeatures = ThreadLocal.withInitial(() -> Features.of(model));
        weights = model.getArtifact("nameFinder.model");
        tagOf = new String[weights.getNumOutcomes()];
        Arrays.setAll(tagOf, outcome -> bio(weights.getOutcome(outcome)));
    }

    private static String bio(String outcome) {
        String prefix = outcome.endsWith("start") ? "B-" : "I-";
        return outcome.equals("other") ? "O" : prefix + outcome.split("-")[0];
    }

    @Override
    void tag(String[] tokens, String[] tags, double[] probabilities) {
        List<Step> beam = List.of(new Step(null, -1, 1));
        String[] history = new String[tokens.length];
        for (int i = 0; i < tokens.length; i++) {
            String[] ofWords = wordFeatures.get().getContext(i, tokens, null, null);
            List<Step> next = new ArrayList<>();
            for (Step path : beam) {
                if (next.size() == BEAM && path.score < next.get(BEAM - 1).score) {
                    break; // scores only fall
                }
                recall(path, i, history);
                String[] ofHistory = historyFeatures.getContext(i, tokens, history, null);
                extend(path, weights.eval(join(ofWords, ofHistory)), next);
            }
            beam = next;
        }
        Step step = beam.get(0);
        for (int i = tokens.length - 1; i >= 0; i--, step = step.before) {
            tags[i] = tagOf[step.outcome];
            probabilities[i] = step.probability;
        }
    }

    /** Features read the two outcomes before a position. */
    private void recall(Step path, int position, String[] history) {
        for (int i = position - 1; i >= Math.max(0, position - 2); i--, path = path.before) {
            history[i] = weights.getOutcome(path.outcome);
        }
    }

    /** By the likeliest outcomes, or by any where none of those may follow. */
    private void extend(Step path, double[] probabilities, List<Step> next) {
        double[] sorted = probabilities.clone();
        Arrays.sort(sorted);
        extend(path, probabilities, sorted[Math.max(0, sorted.length - BEAM)], next);
        if (next.isEmpty()) {
            extend(path, probabilities, 0, next);
        }
    }

    private void extend(Step path, double[] probabilities, double least, List<Step> next) {
        for (int outcome = 0; outcome < probabilities.length; outcome++) {
            if (probabilities[outcome] >= least && mayFollow(path, tagOf[outcome])) {
                keepIfAmongBest(new Step(path, outcome, probabilities[outcome]), next);
            }
        }
    }

    private boolean mayFollow(Step path, String tag) {
        String before = path.before == null ? "O" : tagOf[path.outcome];
        return !tag.startsWith("I") || before.substring(1).equals(tag.substring(1));
    }

    private static void keepIfAmongBest(Step step, List<Step> best) {
        int place = best.size();
        while (place > 0 && best.get(place - 1).score < step.score) {
            place--;
        }
        best.add(place, step);
        if (best.size() > BEAM) {
            best.remove(BEAM);
        }
    }

    private static String[] join(String[] first, String[] second) {
        String[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** The end of a path. Its score is the path's log probability. */
    private static final class Step {
        final Step before;
        final int outcome;
        final double probability;
        final double score;

        Step(Step before, int outcome, double probability) {
            this.before = before;
            this.outcome = outcome;
            this.probability = probability;
            this.score = before == null ? 0 : before.score + StrictMath.log(probability);
        }
    }
}
