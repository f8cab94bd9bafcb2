import edu.stanford.nlp.ie.crf.CRFClassifier;
import edu.stanford.nlp.ling.CoreAnnotations.AnswerAnnotation;
import edu.stanford.nlp.ling.CoreAnnotations.AnswerProbAnnotation;
import edu.stanford.nlp.ling.CoreLabel;
import edu.stanford.nlp.ling.SentenceUtils;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

final class Driver extends Bridge {
    // A model is serialized objects, and could otherwise name any class that Java can reach.
    private static final String CLASSES = "edu.stanford.nlp.**;java.lang.*;java.util.**;!*";
    private static final int WORDS_REMEMBERED = 200_000;

    private CRFClassifier<CoreLabel> classifier;

    public static void main(String[] arguments) {
        new Driver().run(arguments);
    }

    @Override
    void train(String[] arguments) throws Exception {
        CRFClassifier.main(arguments);
    }

    @Override
    void load(InputStream bytes) throws Exception {
        ObjectInputStream objects = new ObjectInputStream(bytes);
        objects.setObjectInputFilter(ObjectInputFilter.Config.createFilter(CLASSES));
        classifier = CRFClassifier.getClassifier(objects);
        classifier.flags.wordFunction = remembering(classifier.flags.wordFunction);
    }

    /** CoreNLP respells a word with regular expressions for every feature that reads it. */
    private static Function<String, String> remembering(Function<String, String> respell) {
        Map<String, String> known = new ConcurrentHashMap<>();
        return word -> {
            if (known.size() > WORDS_REMEMBERED) {
                known.clear();
            }
            return known.computeIfAbsent(word, respell);
        };
    }

    @Override
    void tag(String[] tokens, String[] tags, double[] probabilities) {
        List<CoreLabel> tagged = classifier.classifySentence(SentenceUtils.toWordList(tokens));
        for (int i = 0; i < tokens.length; i++) {
            tags[i] = tagged.get(i).get(AnswerAnnotation.class);
            probabilities[i] = tagged.get(i).get(AnswerProbAnnotation.class);
        }
    }
}
