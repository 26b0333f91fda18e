# micromamba create -f environment.yml   (or conda env create), from the top of the checkout
name: islcv
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - filelock>=3.13
  - formulaic>=1.2
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=7.4.9
  - jupyterlab>=4.2
  - markupsafe>=2.1
  - matplotlib-base>=3.9
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert-core>=7.16.5
  - nbformat>=5.10
  - nh3>=0.3
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10
  - psutil>=5.9.5
  - pygments>=2.17
  - pyzmq>=24.0.1
  - scikit-learn>=1.6
  - scipy>=1.13
  - seaborn-base>=0.13.2
  - statsmodels>=0.14.4
  - threadpoolctl>=3.1
  - tinycss2>=1.2
  - tqdm>=4.66
  - traitlets>=5.7.1
  # For the tests
  - distributed
  - hypothesis
  - hatchling
  - mpmath
  - notebook  # for nbgrader, whose own choice would make pip replace JupyterLab
  - nbval
  - pyarrow-core
  - pytest
  - pytest-xdist>=3.8
  # islcv itself, and the few packages that are not listed above
  - pip
  - pip:
      - -e .[test]
